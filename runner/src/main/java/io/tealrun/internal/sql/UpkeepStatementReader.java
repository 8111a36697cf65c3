package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.VacuumOptions;
import io.tealrun.internal.util.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads an {@link UpkeepStatement}. */
final class UpkeepStatementReader {
  private static final String OPTIMIZE = "Write OPTIMIZE t [SORT BY (a, b)].";
  private static final String VACUUM =
      "Write VACUUM t [RETAIN n HOURS [ALLOW SHORT RETENTION]] [DRY RUN], or VACUUM t ERASE HISTORY.";
  private static final String RESTORE =
      "Write RESTORE t TO VERSION AS OF n, or RESTORE t TO TIMESTAMP AS OF '2024-01-31 12:00:00'.";
  private static final Pattern HOURS = Pattern.compile("\\d{1,9}(\\.\\d+)?");

  private final Statement statement;
  private final TokenCursor in;

  UpkeepStatementReader(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
  }

  /** Reads the name after the first word; empty if something else is there. */
  static List<String> table(TokenCursor in) {
    if (in.previous().is("RESTORE")) {
      in.accept("TABLE");
    }
    return in.atAny("ANALYZE", "ANALYSE", "FULL", "FREEZE", "VERBOSE")
        ? List.of()
        : in.dottedName();
  }

  UpkeepStatement read() {
    Token keyword = in.next();
    String usage = keyword.is("OPTIMIZE") ? OPTIMIZE : keyword.is("VACUUM") ? VACUUM : RESTORE;
    require(!table(in).isEmpty(), usage);
    UpkeepStatement read =
        keyword.is("OPTIMIZE") ? optimize() : keyword.is("VACUUM") ? vacuum() : restore();
    require(in.atEnd(), usage);
    return read;
  }

  private UpkeepStatement optimize() {
    require(
        !in.at("ZORDER"),
        "tealrun sorts by one column after another, which is no Z-order. " + OPTIMIZE);
    List<String> columns = new ArrayList<>();
    if (in.accept("SORT", "BY")) {
      boolean bracket = in.accept("(");
      do {
        List<String> column = in.dottedName();
        require(!column.isEmpty(), OPTIMIZE);
        columns.add(String.join(".", column));
      } while (in.accept(","));
      require(!bracket || in.accept(")"), OPTIMIZE);
    }
    return new UpkeepStatement.Optimize(columns);
  }

  private UpkeepStatement vacuum() {
    VacuumOptions options = VacuumOptions.defaults();
    if (in.accept("ERASE", "HISTORY")) {
      return new UpkeepStatement.Vacuum(options.eraseHistory());
    }
    if (in.accept("RETAIN")) {
      require(!in.atEnd() && HOURS.matcher(in.peek().text()).matches(), VACUUM);
      double hours = Double.parseDouble(in.next().text());
      options =
          options.retain(Duration.ofMillis(Math.round(hours * Duration.ofHours(1).toMillis())));
      require(in.accept("HOURS"), VACUUM);
      if (in.accept("ALLOW", "SHORT", "RETENTION")) {
        options = options.allowShortRetention();
      }
    }
    return new UpkeepStatement.Vacuum(in.accept("DRY", "RUN") ? options.dryRun() : options);
  }

  private UpkeepStatement restore() {
    in.accept("TO");
    boolean byTime = in.accept("TIMESTAMP", "AS", "OF");
    require((byTime || in.accept("VERSION", "AS", "OF")) && !in.atEnd(), RESTORE);
    List<Token> value = in.skipTo("SELECT", "FROM", "WHERE", ",", "AS", ")");
    require(!value.isEmpty(), RESTORE);
    // Lineage would not know of the tables in a subquery.
    if (value.stream().anyMatch(token -> token.is("SELECT") || token.is("FROM"))) {
      throw new QueryException(
          statement.place()
              + ": RESTORE takes no subquery. Put its value in a variable, and use getvariable.");
    }
    return new UpkeepStatement.Restore(byTime, statement.textOf(value));
  }

  private void require(boolean met, String advice) {
    if (!met) {
      throw new QueryException(
          in.atEnd()
              ? statement.place() + ": The statement ends too soon. " + advice
              : statement.place(in.peek().offset())
                  + ": "
                  + Secrets.mask(in.peek().text())
                  + " is not understood here. "
                  + advice);
    }
  }
}
