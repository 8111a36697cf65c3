package io.tealrun.internal.source;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one page of an API, holding one record at a time. */
final class JsonPage {

  private static final Pattern RELATION = Pattern.compile("rel|relation");
  private static final int MOST_LISTS_NAMED = 10;

  private final String recordsPath;
  private final @Nullable String nextPath;
  private final Consumer<JsonNode> records;
  private final List<String> lists = new ArrayList<>();
  private final PagingSigns signs;
  private boolean hasRecords;
  private boolean hasNextField;
  private @Nullable String next;

  JsonPage(String recordsPath, @Nullable String nextPath, Consumer<JsonNode> records) {
    this.recordsPath = plain(recordsPath);
    this.nextPath = nextPath == null ? null : plain(nextPath);
    this.records = records;
    signs = new PagingSigns(this.recordsPath);
  }

  private static String plain(String path) {
    return path.replaceFirst("^\\$(\\.|$)", "");
  }

  void read(Path file) throws IOException {
    try (JsonParser parser = RecordSpool.READER.createParser(file.toFile())) {
      if (parser.nextToken() == null) {
        throw new TealrunException("The reply is empty, which is not JSON.");
      }
      visit(parser, "");
      if (parser.nextToken() != null) {
        throw new TealrunException(
            "The reply holds several JSON values. Read JSON lines with read_json in a SQL task.");
      }
    }
    if (!hasRecords) {
      throw new TealrunException(
          (recordsPath.isEmpty()
                  ? "The reply is not a list."
                  : "The reply has no list at '" + recordsPath + "'.")
              + " Set records to the path of the list"
              + (lists.isEmpty()
                  ? "; this reply has none."
                  : ": " + String.join(" or ", lists) + "."));
    }
  }

  /** The cursor or URL of the next page. */
  Optional<String> next() {
    return Optional.ofNullable(next);
  }

  /** Whether it has the field of the next page's cursor or URL, if only as null. */
  boolean hasNextField() {
    return hasNextField;
  }

  PagingSigns signs() {
    return signs;
  }

  // Paths are compared whole, so a key with a dot, such as @odata.nextLink, needs no quoting.
  private void visit(JsonParser parser, String path) throws IOException {
    JsonToken token = parser.currentToken();
    if (path.equals(nextPath)) {
      if (token.isStructStart() || token == JsonToken.VALUE_TRUE) {
        throw new TealrunException("'" + path + "' is not a cursor or URL. Give the path of one.");
      }
      hasNextField = true;
      next = isSet(parser) ? parser.getText() : null;
    } else if (token == JsonToken.START_OBJECT) {
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        visit(parser, path.isEmpty() ? name : path + "." + name);
      }
    } else if (token == JsonToken.START_ARRAY && path.equals(recordsPath)) {
      hasRecords = true;
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        records.accept(SentJson.read(parser));
      }
    } else if (token == JsonToken.START_ARRAY) {
      if (lists.size() < MOST_LISTS_NAMED) {
        lists.add(path.isEmpty() ? "$" : path);
      }
      skipList(parser, path);
    } else if (token == JsonToken.VALUE_NULL) {
      signs.nothingAt(path);
    } else {
      signs.field(path, parser.getText());
    }
  }

  private void skipList(JsonParser parser, String path) throws IOException {
    for (int depth = 1; depth > 0; ) {
      JsonToken token = parser.nextToken();
      if (depth == 1 && !token.isStructEnd()) {
        signs.filledList(path);
      }
      if (token.isStructStart()) {
        depth++;
      } else if (token.isStructEnd()) {
        depth--;
      } else if (token == JsonToken.VALUE_STRING
          && depth == 2
          && RELATION.matcher(String.valueOf(parser.currentName())).matches()
          && parser.getText().equalsIgnoreCase("next")) {
        signs.nextLinkIn(path);
      }
    }
  }

  private static boolean isSet(JsonParser parser) throws IOException {
    return !parser.hasToken(JsonToken.VALUE_NULL)
        && !parser.hasToken(JsonToken.VALUE_FALSE)
        && !parser.getText().isEmpty();
  }
}
