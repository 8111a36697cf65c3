package io.tealrun.internal.jdbc;

import static java.util.stream.Collectors.toSet;

import io.tealrun.RawSql;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.CatalogEntry;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.util.Interrupts;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Makes one commit of a prepared statement's batch. Its entries become a temporary table, and the
 * statement reads that in place of its parameters. Where the entries could give other rows at once
 * than in turn, it is refused.
 */
final class Batch {
  private static final String COLUMN = "tealrun__parameter_";
  private static final String CURE =
      " Run the entries one by one, or register them as a table and MERGE from that.";

  /** Runs a script, and counts the rows that it changes. */
  interface Runner {
    long update(List<Statement> script) throws SQLException;
  }

  private final JdbcTarget target;
  private final String sql;
  private final List<List<@Nullable Object>> entries;
  private final String table = "tealrun__batch_" + UUID.randomUUID().toString().replace("-", "");

  Batch(JdbcTarget target, String sql, List<List<@Nullable Object>> entries) {
    this.target = target;
    this.sql = sql;
    this.entries = entries;
  }

  /** Only an INSERT's count is known for each entry. */
  long[] run(Runner runner) throws SQLException {
    List<Statement> script = JdbcStatement.script(sql, columns());
    if (script.size() != 1 || hasSubquery(script.get(0))) {
      throw SqlExceptions.unsupported(
          "A batch is one commit, so it takes one statement without subqueries." + CURE);
    }
    Statement one = script.get(0);
    checkMacrosHaveNoSubquery(one);
    boolean inserts = one.parsed() instanceof ParsedStatement.Insert;
    Statement all =
        inserts
            ? insertingAll(one)
            : changingAll(new CharParameters(target, textColumns()).padIn(one));
    checkNumbersKeepTheirDigits(one);
    register();
    try {
      runner.update(List.of(all));
    } finally {
      drop();
    }
    long[] counts = new long[entries.size()];
    Arrays.fill(counts, inserts ? 1 : java.sql.Statement.SUCCESS_NO_INFO);
    return counts;
  }

  private void checkNumbersKeepTheirDigits(Statement statement) throws SQLException {
    var numbers = new MixedNumbers(target.con(), statement);
    for (int i = 0; i < entries.get(0).size(); i++) {
      int position = i;
      numbers.check(position, entries.stream().map(entry -> entry.get(position)));
    }
  }

  private void register() {
    try {
      target.con().register(table, entries.stream().map(Batch::asRow));
    } catch (TealrunException e) {
      throw e.withMessage(
          String.valueOf(e.getMessage()).replace(table, "the batch").replace(COLUMN, "parameter "),
          e);
    }
  }

  /** The batch may be committed by now, so this must not fail it. */
  private void drop() {
    try {
      Interrupts.runCleared(() -> target.con().sql("DROP TABLE " + table));
    } catch (TealrunException e) {
      LoggerFactory.getLogger(Batch.class).warn("Cannot drop the temporary table of a batch", e);
    }
  }

  static String column(int position) {
    return COLUMN + (position + 1);
  }

  /** What stands for each parameter. One that is always NULL has no type. */
  private List<@Nullable Object> columns() {
    return IntStream.range(0, entries.get(0).size())
        .<@Nullable Object>mapToObj(
            i ->
                entries.stream().allMatch(entry -> entry.get(i) == null)
                    ? null
                    : new RawSql(column(i)))
        .toList();
  }

  private Set<String> textColumns() {
    return IntStream.range(0, entries.get(0).size())
        .filter(i -> entries.stream().anyMatch(entry -> entry.get(i) instanceof String))
        .mapToObj(Batch::column)
        .collect(toSet());
  }

  private static Map<String, @Nullable Object> asRow(List<@Nullable Object> entry) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    // A table needs a column, even for entries without a value.
    row.put("tealrun__entry", true);
    for (int i = 0; i < entry.size(); i++) {
      if (entry.get(i) != null) {
        row.put(column(i), entry.get(i));
      }
    }
    return row;
  }

  private static boolean hasSubquery(Statement statement) {
    List<Token> tokens = statement.tokens();
    return IntStream.range(1, tokens.size())
        .anyMatch(i -> tokens.get(i - 1).is("(") && tokens.get(i).isAny("SELECT", "FROM", "WITH"));
  }

  /** Such a macro could read the table, and would not see the earlier entries. */
  private void checkMacrosHaveNoSubquery(Statement statement) throws SQLException {
    Catalog catalog = target.sessions().get().catalog();
    Set<String> seen = new HashSet<>();
    Deque<String> names = new ArrayDeque<>(calledBy(statement));
    while (!names.isEmpty()) {
      String name = names.remove();
      Optional<Statement> body =
          catalog.find(CatalogEntry.Macro.class, name).map(macro -> macro.definition().statement());
      if (body.isPresent() && seen.add(name)) {
        if (hasSubquery(body.get())) {
          throw SqlExceptions.unsupported(
              "A batch is one commit, so it cannot call %s, which has a subquery.%s"
                  .formatted(name, CURE));
        }
        names.addAll(calledBy(body.get()));
      }
    }
  }

  private static List<String> calledBy(Statement statement) {
    List<Token> tokens = statement.tokens();
    return IntStream.range(1, tokens.size())
        .filter(i -> tokens.get(i).is("(") && tokens.get(i - 1).isName())
        .mapToObj(i -> tokens.get(i - 1).unquoted())
        .toList();
  }

  private Statement insertingAll(Statement insert) throws SQLException {
    var in = new TokenCursor(insert.tokens());
    in.skipTo("VALUES", "SELECT", "FROM", "UNION", "EXCEPT", "INTERSECT");
    if (in.accept("VALUES") && in.at("(")) {
      Token values = in.previous();
      Token open = in.peek();
      Token close = in.skip();
      if (in.atEnd() && !insert.hasAny("DEFAULT")) {
        return new Edits(insert)
            .replace(values.offset(), open.end(), " SELECT ")
            .replace(close.offset(), close.end(), " FROM " + table)
            .apply();
      }
    }
    throw SqlExceptions.unsupported(
        "A batch of INSERTs takes one row of VALUES, without DEFAULT." + CURE);
  }

  private Statement changingAll(Statement change) throws SQLException {
    boolean updates = change.parsed() instanceof ParsedStatement.Update;
    if (!updates && !(change.parsed() instanceof ParsedStatement.Delete)) {
      throw SqlExceptions.unsupported(
          "A batch is one commit, which only INSERT, UPDATE and DELETE can make of it." + CURE);
    }
    List<Statement> unbound =
        JdbcStatement.script(sql, Collections.nCopies(entries.get(0).size(), null));
    RowStatement parts = RowStatement.of(unbound.get(0));
    if (parts.source().isPresent()) {
      throw SqlExceptions.unsupported("A batch cannot have FROM or USING." + CURE);
    }
    checkSetsNoColumnOfItsCondition(parts);
    var in = new TokenCursor(change.tokens());
    in.skipTo("WHERE", "RETURNING");
    return new Edits(change)
        .insert(in.previous().end(), (updates ? " FROM " : " USING ") + table + " ")
        .apply();
  }

  /** One entry could otherwise make a row match a later one. */
  private static void checkSetsNoColumnOfItsCondition(RowStatement parts) throws SQLException {
    Set<String> tested = parts.query(parts.condition()).words();
    if (parts.clauses().get(0).values() instanceof RowStatement.Expressions set) {
      for (String column : set.columns()) {
        if (tested.contains(Names.fold(column))) {
          throw SqlExceptions.unsupported(
              "A batch is one commit, so it cannot both set %s and find rows by it.%s"
                  .formatted(column, CURE));
        }
      }
    }
  }
}
