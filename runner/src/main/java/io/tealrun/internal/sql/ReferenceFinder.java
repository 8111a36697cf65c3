package io.tealrun.internal.sql;

import static java.util.Collections.unmodifiableSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.CopyFrom;
import io.tealrun.internal.sql.ParsedStatement.CopyTo;
import io.tealrun.internal.sql.ParsedStatement.Other;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Collects a statement's {@link References} from DuckDB's syntax tree. */
final class ReferenceFinder {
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

  /** The paths that are not told by {@link BarePaths}. */
  private static final Pattern FILE = Pattern.compile("(?is).*[/\\\\*].*|.*\\.(db|duckdb)");

  private final QueryParser parser;
  private final Set<List<String>> relations = new LinkedHashSet<>();
  private final Set<List<String>> feeds = new LinkedHashSet<>();
  private final Set<List<String>> changed = new LinkedHashSet<>();
  private final Set<String> calls = new LinkedHashSet<>();
  private final Set<String> tableFunctions = new LinkedHashSet<>();
  private final Set<String> variables = new LinkedHashSet<>();
  private final Set<String> paths = new LinkedHashSet<>();
  private final List<Effect> effects = new ArrayList<>();

  ReferenceFinder(QueryParser parser) {
    this.parser = parser;
  }

  References find(Statement statement) {
    var positions = new PositionFinder(statement);
    read(statement, positions);
    ParsedStatement parsed = statement.parsed().unexplained();
    if (parsed instanceof Change) {
      changed.add(parsed.target());
    }
    if (parsed instanceof CopyFrom copy) {
      copy.file().ifPresent(file -> paths.add(file.unquoted()));
      copy.file().ifPresent(file -> positions.addFile(FileArgument.Use.COPY_FROM, file));
    } else if (parsed instanceof CopyTo copy) {
      copy.file().ifPresent(file -> positions.addFile(FileArgument.Use.COPY_TO, file));
    } else if (parsed instanceof Other) {
      giveUp(statement, positions);
    }
    return new References(
        unmodifiableSet(relations),
        unmodifiableSet(feeds),
        unmodifiableSet(changed),
        unmodifiableSet(calls),
        unmodifiableSet(tableFunctions),
        unmodifiableSet(variables),
        unmodifiableSet(paths),
        List.copyOf(effects),
        positions.found());
  }

  private void read(Statement statement, PositionFinder positions) {
    readCalls(statement.tokens());
    if (!HistoryRequest.in(statement).isEmpty()) {
      note(Effect.Kind.UNREPEATABLE, "it reads a table's history");
    }
    StatementAsQuery query = StatementAsQuery.of(statement).orElse(null);
    if (query == null) {
      return;
    }
    Optional<SyntaxTree> tree =
        query.parse(sql -> parser.parse(withSameNumbers(sql)).or(() -> parser.parse(sql)));
    if (tree.isPresent()) {
      if (query.hasDynamicPivot()) {
        note(Effect.Kind.DYNAMIC_PIVOT, "the columns of its PIVOT depend on the data");
      }
      readTree(tree.get());
      positions.locate(tree.get());
    } else {
      giveUp(statement.parsed().query().orElse(statement), positions);
    }
  }

  /** No number matters here, and the parser remembers a query that differs in nothing else. */
  private static String withSameNumbers(String sql) {
    char[] text = sql.toCharArray();
    for (Token token : Tokenizer.significant("SQL", sql)) {
      if (token.kind() == Token.Kind.NUMBER
          && !sql.startsWith("$", token.offset() - 1)
          && token.text().chars().allMatch(Character::isDigit)) {
        Arrays.fill(text, token.offset(), token.end(), '1');
      }
    }
    return new String(text);
  }

  private void giveUp(Statement unparsed, PositionFinder positions) {
    note(Effect.Kind.UNPARSED, "the SQL at " + unparsed.place() + " could not be parsed");
    positions.guess();
  }

  /** Tokens also cover what is no part of a query, such as a column's default. */
  private void readCalls(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (!tokens.get(i).isName()) {
        continue;
      }
      String name = Names.fold(tokens.get(i).unquoted());
      boolean call = Token.at(tokens, i + 1).is("(");
      if (call) {
        calls.add(name);
      }
      if (Volatility.startsAt(tokens.subList(i, tokens.size()))) {
        note(
            Volatility.readsClock(name) ? Effect.Kind.READS_CLOCK : Effect.Kind.UNREPEATABLE,
            name.startsWith(Volatility.JAVA_FUNCTION)
                ? "it calls a Java function"
                : "it uses " + name + (call ? "()" : ""));
      }
    }
  }

  private void readTree(SyntaxTree tree) {
    tree.tables().forEach(table -> readRelation(SyntaxTree.name(table)));
    for (JsonNode node : tree.nodes()) {
      String type = node.path("type").asText();
      if (node.path("sample").has("sample_size")) {
        note(Effect.Kind.UNREPEATABLE, "it takes a sample");
      }
      if (type.equals("TABLE_FUNCTION")) {
        readTableFunction(node.path("function"));
      } else if (type.equals("SHOW_REF") && !node.has("query")) {
        note(Effect.Kind.LISTS_CATALOG, "it lists the catalog");
      } else if (type.equals("VALUE_PARAMETER")) {
        variables.add(Names.fold(node.path("identifier").asText()));
      } else if (function(node).equals("getvariable")) {
        literals(node)
            .ifPresentOrElse(
                names -> names.forEach(name -> variables.add(Names.fold(name))),
                () ->
                    note(Effect.Kind.COMPUTES_VARIABLE_NAME, "it computes the name of a variable"));
      } else if (type.endsWith("_QUERY_NODE")) {
        if (type.matches("(INSERT|UPDATE|DELETE)_.*")) {
          changed.add(SyntaxTree.name(node.path("table").isObject() ? node.path("table") : node));
        } else {
          note(Effect.Kind.WRITES_FILES, "it writes files");
        }
      }
    }
  }

  private void readRelation(List<String> name) {
    String dotted = String.join(".", name);
    // DuckDB takes orders.csv for a file even without quotes, but never geo.zip.
    boolean bare =
        BarePaths.functionFor(dotted).isPresent()
            && (name.size() == 1 || !dotted.matches("(?is).*\\.(zip|xls|xlsm)"));
    if (!bare && !FILE.matcher(dotted).matches()) {
      relations.add(name);
    } else if (name.size() == 1) {
      paths.add(dotted);
    } else {
      note(Effect.Kind.UNREPEATABLE, dotted + " may be a table or a file");
      relations.add(name);
    }
  }

  private void readTableFunction(JsonNode call) {
    String name = function(call);
    Optional<List<String>> literals = literals(call);
    if (FileArgument.readsFiles(name)) {
      literals.ifPresentOrElse(
          paths::addAll,
          () -> note(Effect.Kind.UNREPEATABLE, "it computes the files that " + name + " reads"));
    } else if (name.matches("query(_table)?") && literals.isPresent()) {
      for (String text : literals.get()) {
        Statement.split(name + "()", name.equals("query") ? text : "FROM " + text)
            .forEach(inner -> read(inner, new PositionFinder(inner)));
      }
    } else if (name.equals(References.TABLE_CHANGES) && literals.isPresent()) {
      literals.get().forEach(table -> feeds.add(References.tableIn(table)));
    } else if (name.equals(References.CHANGES) && literals.isPresent()) {
      literals.get().forEach(table -> feeds.add(References.tableIn(table)));
      note(Effect.Kind.UNREPEATABLE, "it follows a table's changes");
    } else if (!GENERATORS.contains(name)) {
      tableFunctions.add(name);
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

  private void note(Effect.Kind kind, String description) {
    effects.add(new Effect(kind, description));
  }

  private static String function(JsonNode node) {
    return Names.fold(node.path("function_name").asText());
  }
}
