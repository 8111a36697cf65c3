package io.tealrun.internal.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.tealrun.internal.util.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps JSON records on disk until all have been seen, and the types of their columns are known.
 */
final class RecordSpool implements AutoCloseable {
  static final ObjectReader READER = Json.dataReader();
  private static final ObjectWriter WRITER = Json.dataWriter();

  /** Writes a record as DuckDB is to read it. */
  interface Rewriter {
    void write(JsonNode record, JsonGenerator out) throws IOException;
  }

  private final Shape shape = Shape.row(JsonRows.RULES);
  private final Map<String, Long> recordsWithField = new HashMap<>();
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

  Shape shape() {
    return shape;
  }

  boolean everyRecordHas(String field) {
    return recordsWithField.getOrDefault(field, 0L) == count;
  }

  boolean hasFields() {
    return !shape.fields().isEmpty();
  }

  /** Adds a record, and returns it as stored. What is not an object becomes the field "value". */
  byte[] add(JsonNode value) {
    JsonNode record = value.isObject() ? value : Json.object().set("value", value);
    JsonRows.add(shape, record);
    record.fieldNames().forEachRemaining(name -> recordsWithField.merge(name, 1L, Long::sum));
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

  /** Ends the spool, and returns a file with a line for each record. */
  Path rewrite(Rewriter rewriter) throws IOException {
    out.close();
    Path typed = received.resolveSibling("typed.json");
    try (JsonParser records = READER.createParser(received.toFile());
        JsonGenerator rows = WRITER.createGenerator(Files.newOutputStream(typed))) {
      rows.setRootValueSeparator(null);
      while (records.nextToken() != null) {
        rewriter.write(SentJson.read(records), rows);
        rows.writeRaw('\n');
      }
    }
    Files.delete(received);
    return typed;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
