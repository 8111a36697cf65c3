package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.duckdb.TimeSettings;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.function.Function;

/**
 * Gives a user's SET or RESET the reach that they mean. DuckDB would apply most to its whole
 * database, and so to other tasks, and would reset the time zone to the machine's.
 */
record SettingScope(Session session) {
  /** Runs a statement of a task, so that a setting ends with the task unless it says GLOBAL. */
  KeptRows runOwn(ParsedStatement statement, Function<Statement, KeptRows> run) {
    ParsedStatement meant = asMeant(statement);
    if (!(meant instanceof Setting) || Token.at(meant.statement().tokens(), 1).is("GLOBAL")) {
      return run.apply(meant.statement());
    }
    try {
      return run.apply(forSession(meant.statement()));
    } catch (QueryException e) {
      // A limit such as that of threads belongs to the database.
      if (String.valueOf(e.getMessage()).matches("(?s).*cannot be (re)?set locally.*")) {
        return run.apply(meant.statement());
      }
      throw e;
    }
  }

  /** Each session has its own time zone and calendar, which would hide the database's. */
  ParsedStatement asMeant(ParsedStatement statement) {
    if (!(statement instanceof Setting)
        || !statement.targetName().matches("time|timezone|calendar")) {
      return statement;
    }
    Statement written = statement.statement();
    boolean resets =
        written.tokens().get(0).is("RESET")
            || written.tokens().get(written.tokens().size() - 1).isAny("DEFAULT", "LOCAL");
    if (!resets) {
      return forSession(written).parsed();
    }
    return written
        .withText(
            statement.targetName().equals("calendar")
                ? TimeSettings.CALENDAR
                : TimeSettings.zone(session.zone()))
        .parsed();
  }

  private static Statement forSession(Statement setting) {
    var in = new TokenCursor(setting.tokens());
    String verb = in.next().is("RESET") ? "RESET" : "SET";
    in.acceptAny("SESSION", "LOCAL", "GLOBAL");
    // SET TIME ZONE takes no scope, and is the session's.
    return in.at("TIME")
        ? setting
        : setting.withText(verb + " SESSION " + setting.text().substring(in.peek().offset()));
  }
}
