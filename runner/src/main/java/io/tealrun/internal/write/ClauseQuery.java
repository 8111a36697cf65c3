package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.tealrun.Column;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.FileOrigins;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.RowStatement.Clause;
import io.tealrun.internal.sql.RowStatement.Expressions;
import io.tealrun.internal.sql.RowStatement.SourceColumns;
import io.tealrun.internal.write.RowChanges.Action;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The query that applies a statement's clauses to one set of rows, such as those that a MERGE finds
 * matched, and gives their {@link RowChanges}.
 *
 * <p>One CASE picks each row's clause and works out its values, as a struct. So a condition is
 * evaluated once, and a value only for the rows that get it.
 */
final class ClauseQuery {
  private static final String CHOSEN = "tealrun__chosen";
  private static final String CLAUSE = CHOSEN + ".clause";

  /** A clause with the column that each of its values goes to. */
  private record Bound(int number, Clause clause, List<String> columns, List<String> values) {
    boolean is(RowStatement.Action action) {
      return clause.action() == action;
    }

    /** An update keeps what it does not name, but for generated columns, as in Spark. */
    boolean leavesOut(Field column) {
      for (int i = 0; i < columns.size(); i++) {
        if (columns.get(i).equalsIgnoreCase(column.name())) {
          return values.get(i).equals(Expressions.DEFAULT);
        }
      }
      return is(RowStatement.Action.INSERT)
          || (is(RowStatement.Action.UPDATE) && ComputedValues.isGenerated(column));
    }

    String value(int position) {
      return values.get(position).equals(Expressions.DEFAULT)
          ? "NULL"
          : "(" + values.get(position) + ")";
    }

    /** Its columns, each with the type of its value. */
    DuckType.Struct given(IntFunction<DuckType> typeAt) {
      return new DuckType.Struct(
          IntStream.range(0, columns.size())
              .mapToObj(i -> new DuckType.Member(columns.get(i), typeAt.apply(i)))
              .toList());
    }

    String member(int value) {
      return "v" + number + "_" + value;
    }
  }

  private final RowStatement statement;
  private final RowChanges changes;
  private final Struct schema;
  private final ComputedValues computed;
  private final List<Bound> clauses = new ArrayList<>();
  private final boolean hasTarget;

  ClauseQuery(
      RowStatement statement,
      List<Clause> written,
      Optional<MergeSource> source,
      RowChanges changes) {
    this.statement = statement;
    this.changes = changes;
    this.schema = ComputedValues.pending(changes.writer().definition().schema());
    // Identity values go on from those that a MERGE has given out for another kind of match.
    this.computed =
        new ComputedValues(
            changes.writer().session().duckdb(),
            IdentityMarks.after(changes.writer(), () -> "(" + changes.values(Action.INSERT) + ")"));
    this.hasTarget = written.get(0).match() != RowStatement.Match.NOT_MATCHED;
    written.forEach(clause -> clauses.add(bind(clause, source)));
  }

  private Bound bind(Clause clause, Optional<MergeSource> source) {
    List<String> columns;
    List<String> values;
    if (clause.values() instanceof Expressions given) {
      columns = given.columns();
      values = given.sql();
    } else {
      List<String> names = source.orElseThrow().columns().stream().map(Column::name).toList();
      columns = ((SourceColumns) clause.values()).byName() ? names : List.of();
      values =
          names.stream()
              .map(name -> identifier(source.get().alias()) + "." + identifier(name))
              .toList();
    }
    if (columns.isEmpty() && clause.action() != RowStatement.Action.ERROR) {
      columns = schema.fields().stream().limit(values.size()).map(Field::name).toList();
    }
    return new Bound(clauses.size(), clause, columns, values);
  }

  /** Adds the changes for the rows of a FROM clause. */
  void run(String from, ReadSet reads) {
    List<String> outputs = new ArrayList<>(List.of(choice() + " AS " + CHOSEN));
    if (hasTarget) {
      outputs.add(RowChanges.POSITION);
      for (Field column : changes.columns().fields()) {
        outputs.add(
            identifier(statement.alias()) + "." + identifier(column.name()) + " AS " + old(column));
      }
    }
    boolean mayRepeat =
        statement.parsed() instanceof ParsedStatement.Delete && statement.source().isPresent();
    Session duckdb = changes.writer().session().duckdb();
    changes.add(
        statement.query("SELECT " + String.join(", ", outputs) + " FROM " + from),
        sql -> {
          var types = (DuckType.Struct) DuckType.parse(duckdb.describe(sql).get(0).type());
          String rows = converted(duckdb, sql, types);
          return mayRepeat
              ? "SELECT DISTINCT ON (%s) * FROM (%s)".formatted(RowChanges.POSITION, rows)
              : rows;
        });
    if (!reads.fileColumns().isEmpty()) {
      clauses.stream()
          .filter(bound -> !bound.columns().isEmpty())
          .forEach(bound -> checkSpellings(bound, from, reads.fileColumns()));
    }
  }

  /** Refuses to make text of a value that a file has spelled in another way. */
  private void checkSpellings(Bound bound, String from, List<FileColumn> inFiles) {
    LakehouseSession session = changes.writer().session();
    String values =
        IntStream.range(0, bound.values().size())
            .mapToObj(i -> bound.value(i) + " AS tealrun__" + bound.member(i))
            .collect(joining(", "));
    session.followUp(
        statement.query("SELECT " + values + " FROM " + from),
        sql -> {
          List<Column> described = session.duckdb().describe(sql);
          FileValues.checkSpellings(
              new FileOrigins(session.duckdb(), sql, inFiles),
              bound.given(i -> DuckType.parse(described.get(i).type())).members(),
              schema);
          return sql;
        });
  }

  private String choice() {
    if (clauses.size() == 1 && clauses.get(0).clause().condition().isEmpty()) {
      return values(clauses.get(0));
    }
    return clauses.stream()
        .map(
            bound ->
                "WHEN (%s) THEN %s"
                    .formatted(bound.clause().condition().orElse("true"), values(bound)))
        .collect(joining(" ", "CASE ", " END"));
  }

  private String values(Bound bound) {
    if (bound.is(RowStatement.Action.NOTHING)) {
      return "{clause: NULL::INTEGER}";
    } else if (bound.is(RowStatement.Action.ERROR)) {
      return "{clause: error(concat_ws(': ', 'Merge error condition WHEN %s'%s))::INTEGER}"
          .formatted(
              bound.clause().match().name().replace('_', ' '),
              bound.values().stream().map(message -> ", " + message).collect(joining()));
    }
    var struct = new StringBuilder("{clause: " + bound.number());
    for (int i = 0; i < bound.values().size(); i++) {
      if (bound.is(RowStatement.Action.INSERT)
          && !bound.values().get(i).equals(Expressions.DEFAULT)) {
        schema.field(bound.columns().get(i)).ifPresent(ComputedValues::checkInsertable);
      }
      if (bound.is(RowStatement.Action.UPDATE)) {
        schema.field(bound.columns().get(i)).ifPresent(ComputedValues::checkUpdatable);
      }
      struct.append(", ").append(bound.member(i)).append(": ").append(bound.value(i));
    }
    return struct + "}";
  }

  private String converted(Session duckdb, String query, DuckType.Struct types) {
    Map<String, DuckType> typeOf =
        types.members().stream().collect(toMap(DuckType.Member::name, DuckType.Member::type));
    Map<Field, StringBuilder> cases = new LinkedHashMap<>();
    changes.columns().fields().forEach(column -> cases.put(column, new StringBuilder()));
    var actions = new StringBuilder("CASE");
    for (Bound bound : clauses) {
      String when = " WHEN " + CLAUSE + " = " + bound.number() + " THEN ";
      boolean inserts = bound.is(RowStatement.Action.INSERT);
      boolean deletes = bound.is(RowStatement.Action.DELETE);
      actions
          .append(when)
          .append((inserts ? Action.INSERT : deletes ? Action.DELETE : Action.UPDATE).sql());
      if (inserts || bound.is(RowStatement.Action.UPDATE)) {
        Map<String, String> values = newValues(duckdb, bound, typeOf);
        cases.forEach(
            (column, sql) -> {
              if (values.containsKey(column.name())) {
                sql.append(when).append(values.get(column.name()));
              }
            });
      }
    }
    boolean needsValues =
        statement.returning().isPresent()
            || cases.values().stream().anyMatch(sql -> !sql.isEmpty());
    List<Field> columns = needsValues ? List.copyOf(cases.keySet()) : List.of();
    List<String> outputs = new ArrayList<>(List.of(actions + " END AS " + RowChanges.ACTION));
    for (Field column : columns) {
      String kept = hasTarget ? oldValue(column) : "NULL::" + column.type().sql();
      StringBuilder assigned = requireNonNull(cases.get(column));
      outputs.add(
          (assigned.isEmpty() ? kept : "CASE" + assigned + " ELSE " + kept + " END")
              + " AS "
              + fresh(column));
    }
    String rows =
        "FROM (%s\n) SELECT *, %s WHERE %s IS NOT NULL"
            .formatted(query, String.join(", ", outputs), CLAUSE);
    String filled = computed.fill(rows, this::fresh, this::leftOut, /* onlyInserts= */ false);
    return "FROM (" + filled + ") SELECT " + finalColumns(columns, cases);
  }

  /** The condition under which a computed column's value is to be worked out. */
  private String leftOut(Field column) {
    List<String> numbers =
        clauses.stream()
            .filter(bound -> bound.leavesOut(column))
            .map(bound -> String.valueOf(bound.number()))
            .toList();
    return numbers.isEmpty()
        ? ComputedValues.NEVER
        : CLAUSE + " IN (" + String.join(", ", numbers) + ")";
  }

  private Map<String, String> newValues(Session duckdb, Bound bound, Map<String, DuckType> typeOf) {
    DuckType.Struct given = bound.given(i -> requireNonNull(typeOf.get(bound.member(i))));
    Struct target =
        bound.is(RowStatement.Action.INSERT)
            ? schema
            : new Struct(bound.columns().stream().map(this::field).toList());
    return Conversion.values(duckdb, given, target, i -> CHOSEN + "." + bound.member(i));
  }

  private String finalColumns(List<Field> columns, Map<Field, StringBuilder> cases) {
    String action = RowChanges.ACTION;
    if (statement.isMerge() && hasTarget) {
      List<Field> assigned =
          columns.stream().filter(column -> !requireNonNull(cases.get(column)).isEmpty()).toList();
      action =
          "CASE WHEN %s AND NOT %s THEN %s ELSE %s END AS %4$s"
              .formatted(
                  RowChanges.are(Action.UPDATE),
                  Differences.in(assigned, this::fresh, this::oldValue),
                  Action.KEEP.sql(),
                  RowChanges.ACTION);
    }
    return action
        + (hasTarget ? ", " + RowChanges.POSITION : "")
        + columns.stream()
            .map(column -> ", " + fresh(column) + " AS " + identifier(column.name()))
            .collect(joining());
  }

  private Field field(String name) {
    return TargetDefinition.column(schema, "The statement", name);
  }

  private String old(Field column) {
    return identifier("tealrun__old_" + column.name());
  }

  /** The cast drops void fields. */
  private String oldValue(Field column) {
    return column.type().isNested()
        ? "CAST(" + old(column) + " AS " + column.type().sql() + ")"
        : old(column);
  }

  private String fresh(Field column) {
    return identifier("tealrun__new_" + column.name());
  }
}
