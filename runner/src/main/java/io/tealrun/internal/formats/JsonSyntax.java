package io.tealrun.internal.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.base.ParserBase;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import io.tealrun.QueryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses JSON as leniently as DuckDB does, and writes it again with its numbers as typed. */
final class JsonSyntax {
  private static final int MAX_DEPTH = 500;
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .rootValueSeparator("")
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private JsonSyntax() {}

  /** Of this class because it tells a token's line without making an object. */
  static ParserBase parser(InputStream utf8) throws IOException {
    return (ParserBase) FACTORY.createParser(utf8);
  }

  /** A parser to which some strings are nulls. */
  static JsonParser parser(InputStream utf8, Set<String> nullTexts) throws IOException {
    return nullTexts.isEmpty()
        ? parser(utf8)
        : new JsonParserDelegate(parser(utf8)) {
          private boolean atNullText;

          @Override
          public @Nullable JsonToken nextToken() throws IOException {
            atNullText =
                super.nextToken() == JsonToken.VALUE_STRING && nullTexts.contains(getText());
            return currentToken();
          }

          @Override
          public @Nullable JsonToken currentToken() {
            return atNullText ? JsonToken.VALUE_NULL : super.currentToken();
          }

          @Override
          public boolean hasToken(JsonToken token) {
            return currentToken() == token;
          }
        };
  }

  static JsonGenerator generator(OutputStream out) throws IOException {
    return FACTORY.createGenerator(out);
  }

  static boolean isOneValue(byte[] line) throws IOException {
    try (JsonParser in = FACTORY.createParser(line)) {
      return in.nextToken() != null && in.skipChildren().nextToken() == null;
    } catch (JsonProcessingException malformed) {
      return false;
    }
  }

  /** Copies the value that starts with the current token. */
  static void copy(JsonParser in, JsonGenerator out) throws IOException {
    int depth = 0;
    do {
      JsonToken token = depth == 0 ? in.currentToken() : in.nextToken();
      if (token.isNumeric()) {
        out.writeNumber(in.getTextCharacters(), in.getTextOffset(), in.getTextLength());
      } else {
        out.copyCurrentEvent(in);
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    } while (depth > 0);
  }

  /** The JSON text of the value that starts with the current token. */
  static String text(JsonParser in) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      copy(in, out);
    }
    return text.toString();
  }

  /**
   * An error in place of the parser's, which quotes data.
   *
   * @param recordLine where the unfinished record starts, or 0 between records
   */
  static QueryException error(
      InputFile file, JsonProcessingException cause, JsonLocation place, long recordLine) {
    String problem = String.valueOf(cause.getOriginalMessage());
    long line = place.getLineNr();
    String advice = " Correct the file; in JSON Lines, ignore_errors = true skips such lines.";
    if (cause instanceof StreamConstraintsException) {
      return file.error(line, "The JSON is nested more than " + MAX_DEPTH + " levels deep.");
    } else if (problem.startsWith("Invalid UTF-8") || problem.contains("CTRL-CHAR, code 0)")) {
      return file.error(line, TextInput.NOT_UTF_8);
    } else if (problem.startsWith("Unexpected end-of-input")) {
      return file.error(
          recordLine > 0 ? recordLine : line,
          "The file ends inside the value that starts here, so it may have been cut short."
              + advice);
    }
    String record =
        recordLine > 0 && recordLine < line
            ? ", in the value that starts on line " + recordLine
            : "";
    return file.error(
        line, "This is not valid JSON near column " + place.getColumnNr() + record + "." + advice);
  }
}
