package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Check;
import io.tealrun.Mode;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.write.ExactValues;
import io.tealrun.internal.write.Validity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The query of spooled records, in the types that they, {@code columns} and the table call for. */
final class RecordQuery {
  private static final int LARGEST_RECORD = 64 << 20;
  private static final String VIEW = "tealrun__records";

  private final RecordSpool spool;
  private final Session session;
  private final Map<String, DeclaredColumn> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The spelling in the records, or else under {@code columns}, of each column in order. */
  private final List<String> columns;

  private final List<String> notices = new ArrayList<>();

  /** Columns that the write's options name, and that a page of records may happen to lack. */
  private List<String> unstored = List.of();

  private @Nullable DuckType stored;
  private @Nullable OmittedFields omitted;

  RecordQuery(RecordSpool spool, Map<String, String> types, Session session) {
    this.spool = spool;
    this.session = session;
    this.columns = new ArrayList<>(spool.shape().fields().keySet());
    types.forEach(
        (given, sql) -> {
          String name = columns.stream().filter(given::equalsIgnoreCase).findFirst().orElse(given);
          if (!columns.contains(name)) {
            columns.add(name);
          }
          String spelled = session.describe("SELECT CAST(NULL AS " + sql + ")").get(0).type();
          declared.put(name, new DeclaredColumn(name, DuckType.parse(spelled)));
        });
  }

  /** Fits the records to the table that they go to, which has that schema. */
  void fit(SourceLoader.Target target, DeltaType.Struct schema) {
    Mode mode = target.options().mode();
    List<Field> fields =
        schema.fields().stream()
            .filter(field -> mode != Mode.SCD2 || !Validity.isColumn(field.name()))
            .toList();
    DuckType row = DuckType.parse(new DeltaType.Struct(fields).sql());
    stored = row;
    unstored = target.options().except();
    if (mode == Mode.OVERWRITE) {
      return;
    }
    spool
        .shape()
        .fields()
        .forEach(
            (name, field) -> {
              if (!declared.containsKey(name)) {
                JsonRows.keepTextAsText(field, Shape.memberOf(row, name), notices);
              }
            });
    // A check that quarantines sees only the query's columns, and these records may all lack one.
    for (Field field : fields) {
      if (columns.stream().noneMatch(field.name()::equalsIgnoreCase)
          && target.options().checks().stream()
              .anyMatch(check -> quarantinesBy(check, field.name()))) {
        columns.add(field.name());
      }
    }
    if (mode == Mode.MERGE && !target.options().insertOnly()) {
      Set<String> partial = new HashSet<>(columns);
      partial.removeIf(spool::everyRecordHas);
      var lacking = new OmittedFields(target, schema, partial);
      omitted = lacking.names().isEmpty() ? null : lacking;
    }
  }

  private static boolean quarantinesBy(Check check, String column) {
    return check.onFailure() == Check.OnFailure.QUARANTINE
        && check.columns().stream().anyMatch(column::equalsIgnoreCase);
  }

  /** Ends the spool. */
  String sql() throws IOException {
    Path file = spool.rewrite(this::write);
    Map<String, String> types = new LinkedHashMap<>();
    if (!spool.hasFields() && stored instanceof DuckType.Struct row) {
      row.members().stream()
          .filter(column -> !declared.containsKey(column.name()))
          .forEach(column -> types.put(column.name(), "\"NULL\""));
    }
    for (String name : columns) {
      DeclaredColumn column = declared.get(name);
      types.put(
          name,
          column == null
              ? spool.shape().field(name).type(Shape.memberOf(stored, name))
              : column.textType());
    }
    for (String name : unstored) {
      if (types.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
        types.put(name, "\"NULL\"");
      }
    }
    if (omitted != null) {
      types.put(OmittedFields.NULLS, "VARCHAR[]");
    }
    // Made in DuckDB itself, since the checks that a user's files get have nothing to find here.
    session.execute(
        "CREATE OR REPLACE TEMP VIEW %s AS FROM read_json([{filename: %s}], format = 'newline_delimited', records = true, hive_partitioning = false, maximum_object_size = %d, columns = {%s})"
            .formatted(
                VIEW,
                string(file.toString()),
                LARGEST_RECORD,
                types.entrySet().stream()
                    .map(column -> identifier(column.getKey()) + ": " + string(column.getValue()))
                    .collect(joining(", "))));
    var exact = new ExactValues(session);
    String rows =
        types.keySet().stream()
            .map(name -> selection(name, exact))
            .collect(joining(", ", "SELECT ", " FROM temp.main." + VIEW));
    declared.values().forEach(column -> notices.addAll(column.notices()));
    return omitted == null ? rows : omitted.filled(rows, session);
  }

  /** What was cut, left out or assumed. */
  List<String> notices() {
    return notices;
  }

  private String selection(String name, ExactValues exact) {
    DeclaredColumn column = declared.get(name);
    return column == null ? identifier(name) : column.selection(exact) + " AS " + identifier(name);
  }

  private void write(JsonNode record, JsonGenerator out) throws IOException {
    List<String> nulls = new ArrayList<>();
    out.writeStartObject();
    for (var field : record.properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      DeclaredColumn column = declared.get(name);
      out.writeFieldName(name);
      if (column == null) {
        DuckType member = value.isContainerNode() ? Shape.memberOf(stored, name) : null;
        JsonRows.write(spool.shape().field(name), value, member, out);
      } else {
        column.write(value, out);
      }
      if (value.isNull() || (value.isObject() && value.isEmpty())) {
        nulls.add(name); // An empty object may be written as null.
      }
    }
    if (omitted != null) {
      out.writeFieldName(OmittedFields.NULLS);
      out.writeArray(nulls.toArray(String[]::new), 0, nulls.size());
    }
    out.writeEndObject();
  }
}
