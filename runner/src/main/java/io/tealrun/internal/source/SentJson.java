package io.tealrun.internal.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads JSON into a tree whose numbers keep their spelling, which Jackson's own trees lose. */
final class SentJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private SentJson() {}

  /** The value that starts at the parser's current token. */
  static JsonNode read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = NODES.objectNode();
        for (String name; (name = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          object.set(whole(name, parser), read(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(whole(parser.getText(), parser));
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          new SentNumber(
              parser.getText(),
              parser.getDecimalValue(),
              parser.hasToken(JsonToken.VALUE_NUMBER_INT));
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }

  private static String whole(String text, JsonParser parser) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw new TealrunException(
            "The text at "
                + parser.getParsingContext().pathAsPointer()
                + " has half of a surrogate pair, which is no character and cannot be stored. Correct it at the API, or leave the field out of the request.");
      }
      i += Character.charCount(point);
    }
    return text;
  }

  private static final class SentNumber extends ValueNode {
    private static final long serialVersionUID = 1;

    private final String text;
    private final BigDecimal value;
    private final boolean integral;

    SentNumber(String text, BigDecimal value, boolean integral) {
      this.text = text;
      this.value = value;
      this.integral = integral;
    }

    @Override
    public JsonNodeType getNodeType() {
      return JsonNodeType.NUMBER;
    }

    @Override
    public JsonToken asToken() {
      return integral ? JsonToken.VALUE_NUMBER_INT : JsonToken.VALUE_NUMBER_FLOAT;
    }

    @Override
    public boolean isIntegralNumber() {
      return integral;
    }

    @Override
    public boolean canConvertToLong() {
      return integral && value.toBigInteger().bitLength() < Long.SIZE;
    }

    @Override
    public BigDecimal decimalValue() {
      return value;
    }

    @Override
    public String asText() {
      return text;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
      out.writeNumber(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof SentNumber number && text.equals(number.text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }
  }
}
