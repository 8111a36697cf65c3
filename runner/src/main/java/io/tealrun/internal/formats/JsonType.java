package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The type in which DuckDB is to read the values at one place in JSON records, and how they have to
 * be written for it to read them exactly.
 */
sealed interface JsonType {
  String sql();

  /** Whether DuckDB would misread any value as it stands. */
  default boolean needsCopy() {
    return true;
  }

  /** Copies the value that starts with the parser's current token. */
  void copy(JsonParser in, JsonGenerator out) throws IOException;

  record Plain(String sql) implements JsonType {
    @Override
    public boolean needsCopy() {
      return false;
    }

    @Override
    public void copy(JsonParser in, JsonGenerator out) throws IOException {
      JsonSyntax.copy(in, out);
    }
  }

  /** Outside a string, DuckDB makes each real number a double, whatever its column's type. */
  record Quoted(String sql) implements JsonType {
    @Override
    public void copy(JsonParser in, JsonGenerator out) throws IOException {
      if (in.currentToken().isStructStart()) {
        out.writeString(JsonSyntax.text(in));
      } else if (in.currentToken().isNumeric()) {
        out.writeString(in.getTextCharacters(), in.getTextOffset(), in.getTextLength());
      } else {
        out.copyCurrentEvent(in);
      }
    }
  }

  /** The text that the type JSON would hold, if that did not make its numbers doubles too. */
  record JsonText() implements JsonType {
    @Override
    public String sql() {
      return ColumnTypes.TEXT;
    }

    @Override
    public void copy(JsonParser in, JsonGenerator out) throws IOException {
      out.writeString(in.hasToken(JsonToken.VALUE_NULL) ? null : JsonSyntax.text(in));
    }
  }

  /** Dates that are not in ISO 8601. */
  record Dates(String sql, DateOrder order) implements JsonType {
    @Override
    public void copy(JsonParser in, JsonGenerator out) throws IOException {
      if (in.hasToken(JsonToken.VALUE_STRING)) {
        out.writeString(order.respelling().apply(in.getText()));
      } else {
        JsonSyntax.copy(in, out);
      }
    }
  }

  record ListOf(JsonType element) implements JsonType {
    @Override
    public String sql() {
      return element.sql() + "[]";
    }

    @Override
    public boolean needsCopy() {
      return element.needsCopy();
    }

    @Override
    public void copy(JsonParser in, JsonGenerator out) throws IOException {
      if (!in.isExpectedStartArrayToken()) {
        JsonSyntax.copy(in, out);
        return;
      }
      out.writeStartArray();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        element.copy(in, out);
      }
      out.writeEndArray();
    }
  }

  /** A type of objects. */
  sealed interface Keyed extends JsonType {
    /** Copies the current value, and the key that it has, or skips both. */
    void copyEntry(String key, JsonParser in, JsonGenerator out) throws IOException;

    @Override
    default void copy(JsonParser in, JsonGenerator out) throws IOException {
      if (!in.isExpectedStartObjectToken()) {
        JsonSyntax.copy(in, out);
        return;
      }
      out.writeStartObject();
      for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
        in.nextToken();
        copyEntry(key, in, out);
      }
      out.writeEndObject();
    }
  }

  record MapOf(String keySql, JsonType value) implements Keyed {
    @Override
    public String sql() {
      return "MAP(" + keySql + ", " + value.sql() + ")";
    }

    @Override
    public boolean needsCopy() {
      return value.needsCopy();
    }

    @Override
    public void copyEntry(String key, JsonParser in, JsonGenerator out) throws IOException {
      out.writeFieldName(key);
      value.copy(in, out);
    }
  }

  /** Objects of which only some keys' values have a type. The others are left as they are. */
  record Partly(Map<String, Member> byKey) implements Keyed {
    @Override
    public String sql() {
      return "JSON";
    }

    @Override
    public boolean needsCopy() {
      return byKey.values().stream()
          .anyMatch(member -> !member.keys().contains(member.name()) || member.type().needsCopy());
    }

    @Override
    public void copyEntry(String key, JsonParser in, JsonGenerator out) throws IOException {
      Member member = byKey.get(key);
      out.writeFieldName(member == null ? key : member.name());
      (member == null ? new Plain("JSON") : member.type()).copy(in, out);
    }
  }

  /**
   * A field, with the keys by which the files spell its name. DuckDB would find only the very same
   * spelling.
   */
  record Member(String name, List<String> keys, JsonType type) {}

  record Struct(List<Member> members, Map<String, Member> byKey) implements Keyed {
    static Struct of(List<Member> members) {
      Map<String, Member> byKey = new HashMap<>();
      members.forEach(member -> member.keys().forEach(key -> byKey.put(key, member)));
      return new Struct(members, byKey);
    }

    @Override
    public String sql() {
      return members.stream()
          .map(member -> identifier(member.name()) + " " + member.type().sql())
          .collect(joining(", ", "STRUCT(", ")"));
    }

    @Override
    public boolean needsCopy() {
      return byKey.entrySet().stream().anyMatch(key -> !key.getKey().equals(key.getValue().name()))
          || members.stream().anyMatch(member -> member.type().needsCopy());
    }

    @Override
    public void copyEntry(String key, JsonParser in, JsonGenerator out) throws IOException {
      Member member = byKey.get(key);
      if (member == null) {
        in.skipChildren();
      } else {
        out.writeFieldName(member.name());
        member.type().copy(in, out);
      }
    }
  }
}
