package io.tealrun.internal.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What one statement names, before the names are looked up. */
final class Mentions {
  private static final Set<String> GENERATORS =
      Set.of(
          "range",
          "generate_series",
          "unnest",
          "repeat",
          "repeat_row",
          "json_each",
          "json_tree",
          "summary",
          "pg_timezone_names",
          "icu_calendar_names");
  private static final Pattern FILE =
      Pattern.compile(
          "(?is).*[/\\\\*].*|.*\\.(csv|tsv|json|jsonl|ndjson|parquet|xlsx|db|duckdb)(\\.(gz|zst))?");

  final Set<List<String>> relations = new LinkedHashSet<>();
  final Set<List<String>> changed = new LinkedHashSet<>();
  final Set<String> calls = new LinkedHashSet<>();

  /** Table functions that are not known here. Each is a macro, or could read anything. */
  final Set<String> otherTableFunctions = new LinkedHashSet<>();

  final Set<String> variables = new LinkedHashSet<>();
  final Set<String> files = new LinkedHashSet<>();
  final List<String> unknown = new ArrayList<>();
  final List<String> unrepeatable = new ArrayList<>();

  private final Function<String, Optional<SyntaxTree>> parser;

  Mentions(Command command, Function<String, Optional<SyntaxTree>> parser) {
    this.parser = parser;
    Statement statement = command.statement();
    readTokens(statement.tokens());
    QueryForm.of(command).ifPresent(this::readQuery);
    if (command.kind() == Command.Kind.INSERT || command.kind() == Command.Kind.CHANGE) {
      changed.add(command.target());
      FileArgument.find(statement).stream()
          .filter(file -> file.use() == FileArgument.Use.COPY_FROM)
          .forEach(file -> files.add(file.pathIn(statement)));
    }
  }

  /** Tokens also cover what is no part of a query, such as a column's default. */
  private void readTokens(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean call = token.isName() && i + 1 < tokens.size() && tokens.get(i + 1).is("(");
      if (call) {
        calls.add(lower(token.unquoted()));
      }
      if (Volatility.startsAt(tokens.subList(i, tokens.size()))) {
        unrepeatable.add("it uses " + lower(token.unquoted()) + (call ? "()" : ""));
      }
    }
  }

  private void readQuery(Statement query) {
    parser
        .apply(query.text())
        .or(() -> parser.apply(QueryForm.withoutPivots(query).text()))
        .ifPresentOrElse(
            this::readTree,
            () -> unknown.add("the SQL at " + query.place() + " could not be parsed"));
  }

  private void readTree(SyntaxTree tree) {
    tree.tables().forEach(this::readRelation);
    for (JsonNode node : tree.nodes()) {
      String type = node.path("type").asText();
      if (node.path("sample").has("sample_size")) {
        unrepeatable.add("it takes a sample");
      }
      if (type.equals("TABLE_FUNCTION")) {
        readTableFunction(node.path("function"));
      } else if (type.equals("SHOW_REF") && !node.has("query")) {
        unknown.add("it lists the catalog");
      } else if (type.equals("VALUE_PARAMETER")) {
        variables.add(lower(node.path("identifier").asText()));
      } else if (function(node).equals("getvariable")) {
        literals(node)
            .ifPresentOrElse(
                names -> names.forEach(name -> variables.add(lower(name))),
                () -> unrepeatable.add("it computes the name of a variable"));
      } else if (type.matches("(INSERT|UPDATE|DELETE)_QUERY_NODE")) {
        changed.add(SyntaxTree.name(node.path("table").isObject() ? node.path("table") : node));
      } else if (type.endsWith("_QUERY_NODE")) {
        unknown.add("it writes files");
      }
    }
  }

  private void readRelation(List<String> name) {
    boolean likeFile = FILE.matcher(String.join(".", name)).matches();
    if (likeFile && name.size() == 1) {
      files.add(name.get(0));
      return;
    } else if (likeFile) {
      unrepeatable.add(String.join(".", name) + " may be a table or a file");
    }
    relations.add(name);
  }

  private void readTableFunction(JsonNode call) {
    String name = function(call);
    Optional<List<String>> literals = literals(call);
    if (FileArgument.readsFiles(name)) {
      literals.ifPresentOrElse(
          files::addAll, () -> unrepeatable.add("it computes the files that " + name + " reads"));
    } else if (name.matches("query(_table)?") && literals.isPresent()) {
      for (String text : literals.get()) {
        Statement.split(name + "()", name.equals("query") ? text : "FROM " + text)
            .forEach(
                query -> {
                  readTokens(query.tokens());
                  readQuery(query);
                });
      }
    } else if (!GENERATORS.contains(name)) {
      otherTableFunctions.add(name);
    }
  }

  /** The first argument, if that is a string or a list of strings. */
  private static Optional<List<String>> literals(JsonNode call) {
    JsonNode first = call.path("arguments").path(0).path("expression");
    List<JsonNode> values =
        function(first).equals("list_value")
            ? first
                .path("arguments")
                .valueStream()
                .map(argument -> argument.path("expression"))
                .toList()
            : List.of(first);
    return values.stream()
            .allMatch(value -> value.path("literal").path("kind").asText().equals("STRING"))
        ? Optional.of(
            values.stream().map(value -> value.path("literal").path("text").asText()).toList())
        : Optional.empty();
  }

  private static String function(JsonNode node) {
    return lower(node.path("function_name").asText());
  }

  static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
