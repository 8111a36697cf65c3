package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.base.ParserBase;
import io.tealrun.internal.formats.JsonShape.Field;
import io.tealrun.internal.formats.JsonShape.Kind;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the values that a parser comes to into their shapes. This runs for each value of a file, so
 * it makes no object as a rule.
 */
final class JsonProfiler {
  /** No longer string is a number or a date. */
  private static final int MAX_STRING = 128;

  private final InputFile file;
  private final ParserBase parser;
  private final int settlingSpellings;
  private final Set<String> nullTexts;
  private final byte[] bytes = new byte[4 * MAX_STRING];

  JsonProfiler(InputFile file, ParserBase parser, JsonOptions options) {
    this.file = file;
    this.parser = parser;
    this.nullTexts = options.nullTexts;
    this.settlingSpellings = options.settlingSpellings();
  }

  /** Reads the value that starts with the parser's current token. */
  void add(JsonToken token, JsonShape shape) throws IOException {
    shape.count++;
    switch (token) {
      case START_OBJECT -> addObject(shape);
      case START_ARRAY -> addArray(shape);
      case VALUE_STRING -> addString(shape);
      case VALUE_NUMBER_INT -> addInteger(shape);
      case VALUE_NUMBER_FLOAT -> addNumber(shape);
      case VALUE_TRUE, VALUE_FALSE -> note(shape, Kind.BOOLEAN);
      default -> {}
    }
  }

  private void note(JsonShape shape, Kind kind) throws IOException {
    if (!shape.has(kind)) {
      shape.note(
          kind,
          sample(kind == Kind.OBJECT ? "{…}" : kind == Kind.ARRAY ? "[…]" : parser.getText()));
    }
  }

  private Sample sample(String text) {
    return new Sample(file, parser.getTokenLineNr(), text);
  }

  private void addObject(JsonShape shape) throws IOException {
    note(shape, Kind.OBJECT);
    Set<String> furtherKeys = null;
    Field previous = null;
    while (true) {
      Field field = previous == null ? shape.firstField : previous.next;
      boolean expected = advanceTo(field);
      if (parser.hasToken(JsonToken.END_OBJECT)) {
        break;
      }
      String key = parser.currentName();
      if (!expected) {
        field = shape.field(key, shape.objects);
        if (previous == null) {
          shape.firstField = field;
        } else {
          previous.next = field;
        }
      }
      previous = field;
      JsonToken value = parser.nextToken();
      boolean repeated;
      if (field == null) {
        furtherKeys = furtherKeys == null ? new HashSet<>() : furtherKeys;
        repeated = !furtherKeys.add(key);
      } else {
        repeated = shape.repeats(field);
      }
      if (repeated && shape.repeatedKey == null) {
        shape.repeatedKey = sample(key);
      }
      add(value, field == null ? shape.furtherFields() : field.values);
    }
    shape.objects++;
  }

  /** Moves to the next key or the object's end, and tells whether that is this field's key. */
  private boolean advanceTo(@Nullable Field field) throws IOException {
    if (field != null && field.encodedKey != null) {
      return parser.nextFieldName(field.encodedKey);
    }
    parser.nextToken();
    return false;
  }

  private void addArray(JsonShape shape) throws IOException {
    note(shape, Kind.ARRAY);
    JsonShape elements = shape.elements();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      add(parser.currentToken(), elements);
    }
  }

  private void addString(JsonShape shape) throws IOException {
    if (!nullTexts.isEmpty() && nullTexts.contains(parser.getText())) {
      return;
    }
    note(shape, Kind.STRING);
    JsonStrings strings = shape.strings();
    if (strings.areSettledBy(settlingSpellings)) {
      return;
    }
    char[] text = parser.getTextCharacters();
    int offset = parser.getTextOffset();
    int length = Math.min(parser.getTextLength(), MAX_STRING);
    int bits = 0;
    for (int i = 0; i < length; i++) {
      bits |= text[offset + i];
      bytes[i] = (byte) text[offset + i];
    }
    if (bits < 0x80 && length < MAX_STRING) {
      strings.add(file, parser.getTokenLineNr(), bytes, length);
    } else {
      String start = new String(text, offset, length) + (length < MAX_STRING ? "" : "…");
      byte[] encoded = start.getBytes(UTF_8);
      strings.add(file, parser.getTokenLineNr(), encoded, encoded.length);
    }
  }

  /** Most are no longer than one before them, and so show nothing new. */
  private void addInteger(JsonShape shape) throws IOException {
    ColumnProfile numbers = shape.numbers();
    if (shape.notABit == null
        || !numbers.has(Spelling.INTEGER)
        || parser.getTextLength() > Math.min(numbers.digits(), NumberText.SAFE_DIGITS)
        || parser.getTextCharacters()[parser.getTextOffset()] == '-') {
      addNumber(shape);
    }
  }

  private void addNumber(JsonShape shape) throws IOException {
    note(shape, Kind.NUMBER);
    char[] text = parser.getTextCharacters();
    int start = parser.getTextOffset();
    int end = start + Math.min(parser.getTextLength(), MAX_STRING);
    int length = 0;
    for (int i = start; i < end; i++) {
      bytes[length++] = (byte) text[i];
      // Without its sign, the exponent of 12E3 would pass for part of a code.
      if (text[i] >= 'E' && i + 1 < end && Character.isDigit(text[i + 1])) {
        bytes[length++] = '+';
      }
    }
    shape.numbers().add(file, parser.getTokenLineNr(), bytes, 0, length);
    if (shape.notABit == null && (length > 1 || bytes[0] > '1')) {
      shape.notABit = sample(parser.getText());
    }
  }
}
