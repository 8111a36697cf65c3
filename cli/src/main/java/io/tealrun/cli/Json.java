package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes rows and run results as JSON, with numbers exact. */
final class Json {
  // Output cut short by an error must not be closed into something that looks complete.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private Json() {}

  static void write(Rows rows, OutputStream out) throws IOException {
    List<String> names = distinctNames(rows.columns());
    try (JsonGenerator json = FACTORY.createGenerator(new OutputStreamWriter(out, UTF_8))) {
      json.writeStartArray();
      while (rows.next()) {
        json.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
          field(json, names.get(i), rows.get(i));
        }
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeRaw('\n');
    }
  }

  static String toText(Object value) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      value(json, value);
    }
    return text.toString();
  }

  private static void field(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    json.writeFieldName(name);
    value(json, value);
  }

  private static void value(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(Text.of(number));
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        value(json, item);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        field(json, Text.of(entry.getKey()), entry.getValue());
      }
      json.writeEndObject();
    } else {
      json.writeString(Text.of(value));
    }
  }

  private static List<String> distinctNames(List<Column> columns) {
    Set<String> names = new LinkedHashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw new TealrunException(
            "Two columns are named '"
                + column.name()
                + "', and a JSON object holds only one. Rename one with AS.");
      }
    }
    return List.copyOf(names);
  }
}
