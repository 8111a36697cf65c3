package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.Column;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.ColumnScope.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The SQL of the check references. */
record ForeignKey(Check.References check) {
  private static final String PARENT = "tealrun__parent";

  static Optional<ForeignKey> of(Check check) {
    return check.condition() instanceof Check.References references
        ? Optional.of(new ForeignKey(references))
        : Optional.empty();
  }

  List<String> tableName() {
    return List.of(check.table().split("\\.", -1));
  }

  String tableQuery() {
    return "FROM " + tableName().stream().map(Quote::identifier).collect(joining("."));
  }

  /** Whether it refers to the table that is being written. */
  boolean refersToTarget(RowChecks.Subject subject) {
    return subject
        .target()
        .filter(target -> subject.session().snapshots().names(tableName(), target))
        .isPresent();
  }

  /**
   * The condition on which the row {@link CheckSql#ROW} has no parent. {@code table} is {@link
   * #tableQuery}.
   */
  String isBrokenIf(RowChecks.Subject subject, Statement table) {
    LakehouseSession session = subject.session();
    boolean own = refersToTarget(subject);
    List<Column> parents =
        own ? subject.columns() : session.followUp(table, session.duckdb()::describe);
    Optional<Relation> parent =
        own || subject.target().isEmpty()
            ? Optional.of(Relation.of(subject.schema()))
            : new NamedRelations(session).called(tableName());
    List<String> known = new ArrayList<>();
    List<String> same = new ArrayList<>();
    for (int i = 0; i < check.columns().size(); i++) {
      Column column = RowChecks.column(subject.columns(), "references", check.columns().get(i));
      Column key = RowChecks.column(parents, "references to " + check.table(), check.keys().get(i));
      known.add(CheckSql.ROW + "." + identifier(column.name()) + " IS NOT NULL");
      List<Field> stored =
          Stream.concat(
                  subject.schema().field(column.name()).stream(),
                  parent.flatMap(relation -> relation.column(key.name())).stream())
              .toList();
      stored.forEach(
          field -> Collations.checkComparable(field, "references", Collations.USE_SQL_CHECK));
      // Spark pads the shorter of two CHAR(n) columns.
      boolean areChars = stored.stream().filter(field -> field.charType().isPresent()).count() == 2;
      same.add(
          (areChars
                  ? "rtrim(%s, ' ') IS NOT DISTINCT FROM rtrim(%s, ' ')"
                  : "%s IS NOT DISTINCT FROM %s")
              .formatted(value(PARENT, key, column), value(CheckSql.ROW, column, key)));
      sameDigits(CheckSql.ROW, column, PARENT, key)
          .or(() -> sameDigits(PARENT, key, CheckSql.ROW, column))
          .ifPresent(same::add);
    }
    return "%s AND NOT EXISTS (SELECT 1 FROM %s %s WHERE %s)"
        .formatted(
            String.join(" AND ", known),
            own ? subject.whole().get() : "(" + table.text() + ")",
            PARENT,
            String.join(" AND ", same));
  }

  /** DuckDB would round an exact number to a floating one, and so find it under its neighbour. */
  private static Optional<String> sameDigits(
      String row, Column exact, String otherRow, Column floating) {
    if (!AcceptedValues.isExact(exact.type()) || !floating.type().matches("FLOAT|DOUBLE")) {
      return Optional.empty();
    }
    // By way of text, the FLOAT 0.1 is the decimal 0.1 at any scale.
    String value =
        otherRow
            + "."
            + identifier(floating.name())
            + (exact.type().startsWith("DECIMAL") ? "::VARCHAR" : "");
    return Optional.of(
        "%s.%s IS NOT DISTINCT FROM TRY_CAST(%s AS %s)"
            .formatted(row, identifier(exact.name()), value, exact.type()));
  }

  /** Text is compared with any other type as text, or 007 would be found under 7. */
  private static String value(String row, Column column, Column other) {
    String value = row + "." + identifier(column.name());
    return column.type().equals("VARCHAR") || other.type().equals("VARCHAR")
        ? Collations.bytewise(value + "::VARCHAR")
        : value;
  }
}
