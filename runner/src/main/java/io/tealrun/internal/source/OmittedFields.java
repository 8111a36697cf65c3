package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.write.ExactValues;
import java.util.List;
import java.util.Set;

/**
 * Makes a merge keep a row's value for a field that its record omits. A merge does so by itself
 * only for a column that no record has, so the others are filled in from the table first.
 */
final class OmittedFields {
  /** The column that lists the fields which a record gives as null. */
  static final String NULLS = "tealrun__nulls";

  private final SourceLoader.Target target;
  private final DeltaType.Struct schema;

  /** The table's columns, other than keys, that some record omits. */
  private final List<String> names;

  OmittedFields(SourceLoader.Target target, DeltaType.Struct schema, Set<String> notInEveryRecord) {
    this.target = target;
    this.schema = schema;
    this.names =
        notInEveryRecord.stream()
            .filter(name -> !isKey(name))
            .filter(
                name ->
                    schema.field(name).map(Field::type).orElse(DeltaType.Primitive.VOID)
                        != DeltaType.Primitive.VOID)
            .toList();
  }

  List<String> names() {
    return names;
  }

  private boolean isKey(String name) {
    return target.options().key().stream().anyMatch(name::equalsIgnoreCase);
  }

  /** Those rows, which end with {@link #NULLS}, with the table's values where they omit one. */
  String filled(String rows, Session session) {
    List<DuckType.Member> all = DuckType.of(session.describe(rows)).members();
    List<DuckType.Member> columns = all.subList(0, all.size() - 1);
    List<DuckType.Member> compared =
        columns.stream()
            .filter(column -> names.contains(column.name()) || isKey(column.name()))
            .filter(column -> schema.field(column.name()).isPresent())
            .toList();
    if (compared.size() != names.size() + target.options().key().size()) {
      return "SELECT * EXCLUDE (" + NULLS + ") FROM (" + rows + ")"; // The merge names the bad key.
    }
    var exact = new ExactValues(session);
    DeltaType.Struct merged =
        ExactValues.merged(new DuckType.Struct(compared), schema, target.options());
    String sameKey =
        compared.stream()
            .filter(column -> isKey(column.name()))
            .map(key -> given(key, merged, exact) + " = t." + identifier(key.name()))
            .collect(joining(" AND "));
    String selection =
        columns.stream()
            .map(column -> value(column, merged, exact) + " AS " + identifier(column.name()))
            .collect(joining(", "));
    return "WITH tealrun__records AS (%1$s) SELECT %2$s FROM tealrun__records s LEFT JOIN (SELECT DISTINCT %3$s FROM %4$s t SEMI JOIN tealrun__records s ON %5$s) t ON %5$s"
        .formatted(
            rows,
            selection,
            compared.stream().map(column -> identifier(column.name())).collect(joining(", ")),
            target.table().parts().stream().map(Quote::identifier).collect(joining(".")),
            sameKey);
  }

  private String value(DuckType.Member column, DeltaType.Struct merged, ExactValues exact) {
    String name = column.name();
    if (!names.contains(name)) {
      return "s." + identifier(name);
    }
    DuckType stored = DuckType.parse(schema.field(name).orElseThrow().type().sql());
    return "coalesce(%s, CASE WHEN NOT list_contains(s.%s, %s) THEN %s END)"
        .formatted(
            given(column, merged, exact),
            NULLS,
            string(name),
            exact.convert("t." + identifier(name), stored, merged.field(name).orElseThrow()));
  }

  private static String given(DuckType.Member column, DeltaType.Struct merged, ExactValues exact) {
    return exact.convert(
        "s." + identifier(column.name()), column.type(), merged.field(column.name()).orElseThrow());
  }
}
