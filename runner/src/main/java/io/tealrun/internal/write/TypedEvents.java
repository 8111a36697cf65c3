package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Keeps a query's rows in the table's types, with what each is to {@link Events}. */
final class TypedEvents {
  static final String TABLE = "tealrun__typed_events";
  static final String RETRACTS = "tealrun__retracts";
  private static final String RAW = "tealrun__raw_events";

  private final KeyedWrite write;
  private final WriteRequest request;
  private final QueryColumns columns;
  private final EventSql sql;

  TypedEvents(KeyedWrite write, EventSql sql) {
    this.write = write;
    this.request = write.request();
    this.columns = write.query().columns();
    this.sql = sql;
  }

  /** Throws what is wrong with delete_when, without reading a row. */
  void bind() {
    request
        .deleteWhenIn(write.transaction().session())
        .ifPresent(
            when -> {
              List<Column> result =
                  write
                      .transaction()
                      .session()
                      .followUp(
                          when.withText(
                              "SELECT %1$s FROM (FROM (%2$s) WHERE %1$s)"
                                  .formatted(when.text(), columns.emptyQuery())),
                          sql.duckdb()::describe);
              if (result.size() != 1 || !result.get(0).type().matches("BOOLEAN|\"?NULL\"?")) {
                throw new QueryException(
                    when.place() + ": delete_when should be one condition, as in op = 'D'.");
              }
            });
  }

  /** Runs the query. delete_when is another statement, which has to wait for this one to end. */
  void keep() {
    String query = write.query().query();
    sql.duckdb()
        .execute(
            request.deleteWhen().isPresent()
                ? "CREATE OR REPLACE TEMP TABLE " + RAW + " AS FROM (" + query + "\n)"
                : "CREATE OR REPLACE TEMP TABLE " + TABLE + " AS " + of(sql.duckdb(), query));
    if (columns.feedHas(QueryColumns.CHANGE_TYPE)) {
      write.transaction().changes().noteTypesHeeded();
    }
  }

  /** The rows of a query, none of which meets a delete_when, with the columns of {@link #TABLE}. */
  String of(Session session, String query) {
    return converted(session, "FROM (" + query + "\n) SELECT " + selection("false"));
  }

  /** Completes {@link #TABLE}, once the query's statement has ended. */
  void finish() {
    request.deleteWhenIn(write.transaction().session()).ifPresent(this::applyDeleteWhen);
  }

  private void applyDeleteWhen(Statement when) {
    bind();
    // A table cannot have a column without a type.
    String raw =
        columns.all().stream()
            .map(
                column ->
                    (column.type().matches("\"?NULL\"?") ? "NULL AS " : "")
                        + identifier(column.name()))
            .collect(joining(", ", "SELECT ", " FROM " + RAW + " WHERE NOT " + retracts()));
    LakehouseSession session = write.transaction().session();
    try {
      session.followUp(
          request
              .query()
              .withText("SELECT %s FROM (%s)".formatted(selection(when.text() + " IS TRUE"), raw)),
          rows ->
              sql.duckdb()
                  .keep(
                      "CREATE OR REPLACE TEMP TABLE "
                          + TABLE
                          + " AS "
                          + converted(sql.duckdb(), rows)));
    } catch (QueryException e) {
      // The error is placed at the query, unless the predicate fails by itself too.
      session.followUp(
          when.withText("SELECT count(*) FROM (%s) WHERE %s".formatted(raw, when.text())),
          sql.duckdb()::keep);
      throw e;
    }
    sql.duckdb().execute("DROP TABLE " + RAW);
  }

  private String retracts() {
    return columns.feedHas(QueryColumns.CHANGE_TYPE)
        ? "coalesce(" + QueryColumns.RETRACTS + ", false)"
        : "false";
  }

  /** Whether the sequence is kept as {@code valid_from}. */
  boolean addsValidity() {
    return request.options().mode() == Mode.SCD2 && !sql.sequence().isEmpty();
  }

  private String selection(String deleted) {
    return "%s, %s, %s, %s::BIGINT%s"
        .formatted(
            columns.storedNames(),
            deleted,
            retracts(),
            columns.feedHas(QueryColumns.COMMIT_VERSION) ? QueryColumns.COMMIT_VERSION : "0",
            addsValidity() ? ", " + Validity.of(request.options().sequenceBy()) : "");
  }

  /** A delete may have NULL anywhere, so NOT NULL is left to the rows that are written. */
  private String converted(Session session, String selected) {
    List<Field> steering =
        List.of(
            Field.of(Events.DELETED, Primitive.BOOLEAN),
            Field.of(RETRACTS, Primitive.BOOLEAN),
            Field.of(Events.VERSION, Primitive.LONG));
    List<DuckType.Member> members = new ArrayList<>(columns.stored().members());
    steering.forEach(
        field ->
            members.add(new DuckType.Member(field.name(), DuckType.parse(field.type().sql()))));
    List<Field> fields = new ArrayList<>(write.query().given().fields());
    fields.addAll(steering);
    if (addsValidity()) {
      members.add(
          new DuckType.Member(
              Validity.FROM, Validity.typeFor(columns, request.options().sequenceBy())));
      fields.addAll(sql.sequence());
    }
    var schema =
        (Struct)
            new Struct(fields.stream().map(field -> field.withNullable(true)).toList())
                .declared()
                .mapFields(Field::unmapped);
    return request.atQuery(
        () -> Conversion.select(session, selected, new DuckType.Struct(members), schema));
  }
}
