package io.tealrun.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.FileArgument.Option;
import io.tealrun.internal.sql.FileArgument.Reader;
import io.tealrun.internal.sql.FileArgument.Use;
import java.net.URL;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a statement's {@link Positions}. DuckDB's tree tells at which tokens a table starts, and
 * the tokens tell where its parts end. Only where the tree is silent is a start guessed.
 */
final class PositionFinder {
  private static final Pattern URL = Pattern.compile("(?is)[a-z][a-z0-9+.-]+://.*");

  private final Statement statement;
  private final List<Token> tokens;
  private final TokenCursor in;

  /** The index of each table's first token, and whether that table has an alias. */
  private final Map<Integer, Boolean> starts = new TreeMap<>();

  private final List<TableReference> tables = new ArrayList<>();
  private final List<FileArgument> files = new ArrayList<>();
  private final List<List<Token>> columns = new ArrayList<>();

  private final List<Positions.EmbeddedQuery> queries = new ArrayList<>();
  private final List<Positions.ComputedQuery> computed = new ArrayList<>();
  private boolean mayList;
  private boolean guessed;

  PositionFinder(Statement statement) {
    this.statement = statement;
    this.tokens = statement.tokens();
    this.in = new TokenCursor(tokens);
  }

  /** Takes the positions from the statement's tree. */
  void locate(SyntaxTree tree) {
    List<JsonNode> nodes = new ArrayList<>(tree.tables());
    for (JsonNode node : tree.nodes()) {
      if (node.path("type").asText().equals("TABLE_FUNCTION")) {
        nodes.add(node);
      } else if (node.has("show_type")) {
        mayList = true;
      } else if (node.path("column_names").size() > 2) {
        readColumn(tree.startOf(node), node.path("column_names").size());
      }
    }
    // The tree gives no position for the table of DESCRIBE, SUMMARIZE or TABLE.
    Set<List<String>> unplaced = new HashSet<>();
    for (JsonNode node : nodes) {
      List<String> name = SyntaxTree.name(node.has("function") ? node.get("function") : node);
      int start = startOfName(tree.startOf(node));
      if (isNameAt(start, name)) {
        starts.put(start, node.has("alias"));
      } else {
        unplaced.add(name);
      }
    }
    if (!unplaced.isEmpty()) {
      LikelyTables.in(tokens).stream()
          .filter(start -> unplaced.stream().anyMatch(name -> isNameAt(start, name)))
          .forEach(start -> starts.putIfAbsent(start, false));
    }
  }

  /** For a statement that has no tree. */
  void guess() {
    guessed = true;
    LikelyTables.in(tokens).forEach(start -> starts.put(start, false));
  }

  /** The file of a COPY, whose token may be that of an explained part of the statement. */
  void addFile(Use use, Token file) {
    int shift = statement.parsed().unexplained().statement().offsetIn(statement);
    files.add(new FileArgument(use, shift + file.offset(), shift + file.end(), Optional.empty()));
  }

  Positions found() {
    int readUpTo = 0;
    for (Map.Entry<Integer, Boolean> start : starts.entrySet()) {
      // What lies inside AT (…) or delta_scan(…) is replaced along with it.
      if (start.getKey() >= readUpTo) {
        in.moveTo(start.getKey());
        read(start.getValue());
        readUpTo = in.position();
      }
    }
    files.sort(Comparator.comparingInt(FileArgument::start));
    return new Positions(
        tables, files, columns, mayList || guessed ? listings() : List.of(), queries, computed);
  }

  private void read(boolean aliased) {
    Token before = in.previous();
    Token first = in.peek();
    List<String> name = in.dottedName();
    if (name.isEmpty()) {
      return;
    }
    int end = in.previous().end();
    String last = Names.fold(name.get(name.size() - 1));
    if (!in.accept("(")) {
      if (name.size() == 1 && namesFile(last)) {
        var reader =
            new Reader(
                "", List.of(), aliased || seemsAliased(before), before, first.offset(), end, end);
        files.add(new FileArgument(Use.TABLE, first.offset(), end, Optional.of(reader)));
      } else {
        tables.add(
            new TableReference(name, aliased, Optional.empty(), atClause(), first.offset(), end));
      }
    } else if (last.equals("delta_scan")) {
      tables.add(deltaScan(first, aliased));
    } else if (last.matches("query(_table)?") && !in.atEnd() && !in.atAny(",", ")")) {
      queryCall(last, first);
    } else if (last.matches("histogram(_values)?")) {
      histogramCall(last);
    } else if (FileArgument.readsFiles(last) && !in.atEnd() && !in.atAny(",", ")")) {
      files.add(readerCall(last, before, first, aliased));
    }
  }

  private void queryCall(String function, Token first) {
    int open = in.position();
    if (in.atString()) {
      String sql = (function.equals("query") ? "" : "FROM ") + in.next().unquoted();
      if (in.at(")")) {
        queries.add(
            new Positions.EmbeddedQuery(
                statement.from(first.offset()).withText(sql), first.offset(), close()));
        return;
      }
      in.moveTo(open);
    }
    int start = in.peek().offset();
    computed.add(new Positions.ComputedQuery(function, start, start + argument().length()));
    in.moveTo(open);
  }

  /** Its source goes to {@code query_table}, and so could be a file unless it is a table's name. */
  private void histogramCall(String function) {
    int open = in.position();
    List<Token> source = in.skipTo(",", ")");
    in.moveTo(open);
    if (in.accept("source", ":", "=") || in.accept("source", "=", ">")) {
      source = source.subList(3, source.size());
    }
    boolean isOtherArgument =
        Token.at(source, 1).isAny(":", "=") && Token.at(source, 2).isAny("=", ">");
    boolean isTable =
        source.stream()
            .allMatch(token -> token.is(".") || (token.isName() && !namesFile(token.unquoted())));
    if (!isOtherArgument && !isTable) {
      computed.add(
          new Positions.ComputedQuery(
              function, source.get(0).offset(), source.get(source.size() - 1).end()));
    }
    in.moveTo(open);
  }

  /** It moves nowhere, because the arguments may read tables and files of their own. */
  private FileArgument readerCall(String function, Token before, Token first, boolean aliased) {
    int open = in.position();
    int start = in.peek().offset();
    int end = start + argument().length();
    List<Option> options = options();
    int close = close();
    in.accept("WITH", "ORDINALITY");
    var reader =
        new Reader(
            function,
            options,
            aliased || seemsAliased(before),
            before,
            first.offset(),
            close,
            in.previous().end());
    in.moveTo(open);
    return new FileArgument(Use.FUNCTION, start, end, Optional.of(reader));
  }

  /** Without a tree, only its use tells an alias from the keyword of the next clause. */
  private boolean seemsAliased(Token before) {
    return guessed
        && !in.atEnd()
        && (before.is(":")
            || in.at("AS")
            || new NameUses(statement, in.peek().unquoted()).qualifiesAnother());
  }

  /**
   * Reads the arguments after the first. DuckDB names one with {@code =>}, {@code :=} or {@code =}.
   */
  private List<Option> options() {
    List<Option> options = new ArrayList<>();
    while (in.accept(",")) {
      int start = in.position();
      String name = Names.key(in.dottedName());
      if (!in.accept(":", "=") && !in.accept("=", ">") && !in.accept("=")) {
        in.moveTo(start);
        name = "";
      }
      options.add(new Option(name, in.skipTo(",", ")")));
    }
    return options;
  }

  /** Reads an alias and {@code AT (…)}, or moves nowhere. */
  private Optional<TableReference.AsOf> atClause() {
    int start = in.position();
    if (!in.at("AT", "(") && !in.at("JOIN")) {
      in.accept("AS");
      in.dottedName();
      if (in.at("(")) {
        in.skip();
      }
    }
    for (TableReference.Unit unit : TableReference.Unit.values()) {
      int clause = in.position();
      if (in.accept("AT", "(", unit.name(), "=", ">")) {
        return Optional.of(
            new TableReference.AsOf(unit, argument(), tokens.get(clause).offset(), close()));
      }
    }
    in.moveTo(start);
    return Optional.empty();
  }

  private TableReference deltaScan(Token first, boolean aliased) {
    Optional<String> path = Optional.of(argument());
    Optional<TableReference.AsOf> asOf = Optional.empty();
    for (Option option : options()) {
      if (asOf.isEmpty() && option.name().matches("version|timestamp")) {
        var unit = TableReference.Unit.valueOf(option.name().toUpperCase(Locale.ROOT));
        asOf =
            Optional.of(
                new TableReference.AsOf(
                    unit, statement.textOf(option.value()), first.offset(), first.offset()));
      } else {
        path = Optional.empty(); // Left as it is, it goes to a macro of that name, or is refused.
      }
    }
    return new TableReference(
        List.of(), aliased, in.at(")") ? path : Optional.empty(), asOf, first.offset(), close());
  }

  private String argument() {
    return statement.textOf(in.skipTo(",", ")"));
  }

  /** Moves past the bracket that closes the arguments, and gives its end. */
  private int close() {
    in.skipPast(")");
    return in.previous().end();
  }

  private void readColumn(int offset, int parts) {
    int start = statement.indexAt(offset);
    in.moveTo(start);
    if (in.dottedName().size() == parts) {
      columns.add(
          IntStream.range(0, parts).mapToObj(part -> tokens.get(start + 2 * part)).toList());
    }
  }

  private List<Positions.Listing> listings() {
    List<Positions.Listing> listings = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      in.moveTo(i);
      boolean all = in.accept("SHOW", "ALL", "TABLES");
      if (all || in.accept("SHOW", "TABLES")) {
        boolean dropped = !all && in.accept("DROPPED");
        List<String> schema =
            in.accept("FROM") || (dropped && in.accept("IN")) ? in.dottedName() : List.of();
        listings.add(
            new Positions.Listing(
                all, dropped, schema, tokens.get(i).offset(), in.previous().end()));
      }
    }
    return listings;
  }

  /** A table's position in the tree is that of a LATERAL or an {@code alias:} before it. */
  private int startOfName(int offset) {
    int start = statement.indexAt(offset);
    in.moveTo(start + 1);
    if (!in.accept(":")) {
      in.moveTo(start);
    }
    in.accept("LATERAL");
    return in.position();
  }

  private boolean isNameAt(int start, List<String> name) {
    in.moveTo(start);
    return String.join(".", in.dottedName()).equalsIgnoreCase(String.join(".", name));
  }

  private static boolean namesFile(String name) {
    return URL.matcher(name).matches()
        || BarePaths.functionFor(name).isPresent()
        || BarePaths.functionFor(name.replaceFirst("(?s)\\?.*", "")).isPresent();
  }
}
