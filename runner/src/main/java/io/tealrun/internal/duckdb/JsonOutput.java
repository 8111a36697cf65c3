package io.tealrun.internal.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes rows as one JSON array of objects, with numbers exact. */
final class JsonOutput {

  // Output cut short by an error must not be closed into something that looks complete.
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .rootValueSeparator((String) null)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private final JsonGenerator json;
  private final Utf8Value value = new Utf8Value();
  private final char[] digits = new char[Utf8Value.MAX_DIGITS];

  private JsonOutput(JsonGenerator json) {
    this.json = json;
  }

  static void write(Rows rows, OutputStream out) throws IOException {
    List<SerializedString> names = distinctNames(rows.columns());
    RowFormat format =
        (part, target, first) -> {
          try (JsonGenerator json = FACTORY.createGenerator(target)) {
            var output = new JsonOutput(json);
            for (boolean follows = !first; part.next(); follows = true) {
              if (follows) {
                json.writeRaw(',');
              }
              output.row(part, names);
            }
          }
        };
    out.write('[');
    format.writeRows(rows, out);
    out.write("]\n".getBytes(UTF_8));
    out.flush();
  }

  static String toText(Object value) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      new JsonOutput(json).object(value);
    }
    return text.toString();
  }

  /** A single value, with nothing rounded or left out. */
  static String scalar(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return value.toString();
  }

  private void row(Rows rows, List<SerializedString> names) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < names.size(); i++) {
      json.writeFieldName(names.get(i));
      switch (DuckRows.read(rows, i, value)) {
        case NUMBER -> number();
        case DATE -> json.writeRawUTF8String(value.bytes(), value.start(), value.length());
        case TEXT -> json.writeUTF8String(value.bytes(), value.start(), value.length());
        case OTHER -> object(rows.get(i));
      }
    }
    json.writeEndObject();
  }

  private void number() throws IOException {
    for (int i = 0; i < value.length(); i++) {
      digits[i] = (char) value.bytes()[value.start() + i];
    }
    json.writeNumber(digits, 0, value.length());
  }

  private void object(@Nullable Object given) throws IOException {
    if (given == null) {
      json.writeNull();
    } else if (given instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (given instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(scalar(number));
    } else if (given instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        object(item);
      }
      json.writeEndArray();
    } else if (given instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(scalar(entry.getKey()));
        object(entry.getValue());
      }
      json.writeEndObject();
    } else {
      json.writeString(scalar(given));
    }
  }

  private static List<SerializedString> distinctNames(List<Column> columns) {
    Set<String> names = new LinkedHashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw new TealrunException(
            "Two columns are named '"
                + column.name()
                + "', and a JSON object holds only one. Rename one with AS.");
      }
    }
    return names.stream().map(SerializedString::new).toList();
  }
}
