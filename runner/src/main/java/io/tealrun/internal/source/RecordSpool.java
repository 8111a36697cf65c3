package io.tealrun.internal.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.util.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps JSON records on disk until all have been seen, and the types of their columns are known.
 */
final class RecordSpool implements AutoCloseable {
  static final ObjectReader READER = Json.dataReader();
  private static final ObjectWriter WRITER = Json.dataWriter();
  private static final int LARGEST_RECORD = 64 << 20;

  private final Shape shape = Shape.row(JsonRows.RULES);
  private final Path received;
  private final OutputStream out;
  private long count;

  RecordSpool(Path folder) throws IOException {
    received = folder.resolve("received.json");
    out = new BufferedOutputStream(Files.newOutputStream(received));
  }

  long count() {
    return count;
  }

  boolean hasFields() {
    return !shape.fields().isEmpty();
  }

  /** Adds a record, and returns it as stored. What is not an object becomes the field "value". */
  byte[] add(JsonNode value) {
    JsonNode record = value.isObject() ? value : Json.object().set("value", value);
    JsonRows.add(shape, record);
    try {
      byte[] bytes = WRITER.writeValueAsBytes(record);
      out.write(bytes);
      out.write('\n');
      count++;
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the spool and returns its query. {@code stored} is the row type of the target table. */
  String query(Map<String, String> declared, @Nullable DuckType stored) throws IOException {
    out.close();
    Path typed = received.resolveSibling("typed.json");
    try (MappingIterator<JsonNode> records = READER.readValues(received.toFile());
        JsonGenerator rows = WRITER.createGenerator(Files.newOutputStream(typed))) {
      rows.setRootValueSeparator(null);
      while (records.hasNextValue()) {
        JsonRows.write(shape, records.nextValue(), stored, rows);
        rows.writeRaw('\n');
      }
    }
    Files.delete(received);
    Map<String, String> types = new LinkedHashMap<>();
    shape
        .fields()
        .forEach((name, field) -> types.put(name, field.type(Shape.memberOf(stored, name))));
    if (!hasFields() && stored instanceof DuckType.Struct row) {
      row.members().forEach(column -> types.put(column.name(), "\"NULL\""));
    }
    declared.keySet().forEach(name -> types.putIfAbsent(name, "VARCHAR"));
    return "SELECT %s FROM read_json([{filename: %s}], format = 'newline_delimited', records = true, hive_partitioning = false, maximum_object_size = %d, columns = {%s})"
        .formatted(
            types.keySet().stream()
                .map(name -> column(name, declared.get(name)))
                .collect(joining(", ")),
            Quote.string(typed.toString()),
            LARGEST_RECORD,
            types.entrySet().stream()
                .map(
                    column ->
                        Quote.identifier(column.getKey()) + ": " + Quote.string(column.getValue()))
                .collect(joining(", ")));
  }

  private static String column(String name, @Nullable String type) {
    String column = Quote.identifier(name);
    return type == null ? column : "CAST(" + column + " AS " + type + ") AS " + column;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
