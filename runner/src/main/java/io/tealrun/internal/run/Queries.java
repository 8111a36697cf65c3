package io.tealrun.internal.run;

import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.Result;
import io.tealrun.ResultWriter;
import io.tealrun.Rows;
import io.tealrun.SqlFunction;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.Expected;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.QueryResult;
import io.tealrun.internal.duckdb.TextTable;
import io.tealrun.internal.source.Loader;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RecentSql;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.TableColumns;
import io.tealrun.internal.write.ViewChange;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL on an author's behalf, as {@code con.sql}, a Java task or a script gives it.
 *
 * @param unused the queries whose results were handed out and have not been used, oldest first
 * @param filled the tables that its script goes on to fill, whose columns settle how files are read
 */
public record Queries(
    Sessions sessions, Author author, Set<Statement> unused, List<TableName> filled) {
  public Queries(Sessions sessions, Author author) {
    this(sessions, author, Collections.synchronizedSet(new LinkedHashSet<>()), List.of());
  }

  /** The same, on behalf of an author that {@code change} makes of this one's. */
  public Queries by(UnaryOperator<Author> change) {
    return new Queries(sessions, change.apply(author)).filling(filled);
  }

  /** The same, for a script that fills these tables. */
  public Queries filling(List<TableName> tables) {
    return new Queries(sessions, author, unused, tables);
  }

  public Result sql(String sql, List<@Nullable Object> args) {
    return sql(Parameters.bindArguments(RecentSql.statementsOf(sql), args));
  }

  public QueryResult sql(List<Statement> statements) {
    if (statements.isEmpty()) {
      throw new QueryException("The SQL has no statement.");
    }
    List<ScriptPart> parts;
    try (var reader = new ScriptPlanner(sessions)) {
      parts = reader.read(statements);
    }
    Queries beforeWrite = filling(ScriptPart.filledBy(parts));
    List<ParsedStatement> sinceWrite = new ArrayList<>();
    KeptRows count = KeptRows.NONE;
    for (ScriptPart part : parts) {
      if (part instanceof ScriptPart.Command command) {
        sinceWrite.forEach(beforeWrite::run);
        sinceWrite.clear();
        count = command.run(sessions, author);
      } else if (part instanceof ScriptPart.Plain plain) {
        sinceWrite.add(plain.statement());
      }
    }
    return sinceWrite.isEmpty()
        ? finished(count, statements.get(statements.size() - 1))
        : result(sinceWrite);
  }

  /** Runs statements that write no lakehouse table. A final query runs when its result is used. */
  public QueryResult result(List<ParsedStatement> script) {
    script.subList(0, script.size() - 1).forEach(this::run);
    ParsedStatement last = script.get(script.size() - 1);
    if (last.returnsRows()) {
      unused.add(last.statement());
      return new QueryResult(
          expected -> stream(last.statement(), expected),
          () -> columns(last.statement()),
          maxRows -> draw(last.statement(), maxRows),
          () -> new Writer(repeatable(script), Optional.empty(), WriteOptions.of(Mode.APPEND)));
    }
    return finished(run(last), last.statement());
  }

  private static QueryResult finished(KeptRows rows, Statement statement) {
    return new QueryResult(
        rows::open,
        () -> {
          throw new QueryException(
              statement.place() + ": Only the rows of a query can be written to a table.");
        });
  }

  /**
   * The query, and the variables set just before it, which a write sets again from its own
   * snapshot.
   */
  private static List<ParsedStatement> repeatable(List<ParsedStatement> script) {
    int first = script.size() - 1;
    while (first > 0
        && script.get(first - 1) instanceof ParsedStatement.SetVariable set
        && !set.readsVariables()) {
      first--;
    }
    return script.subList(first, script.size());
  }

  private LakehouseSession open() {
    LakehouseSession session = sessions.open(author.baseFolder());
    author.reads().ifPresent(session.snapshots()::reportTo);
    author.supervisor().beforeReading(session.snapshots());
    return session;
  }

  /** Keeps a source's rows as a temporary table of the connection, in place of any earlier one. */
  public void register(String name, Loader loader) {
    String source = "register " + name;
    try (LakehouseSession session = openToDefine(name)) {
      if (sessions
          .lakehouse()
          .name(List.of(name))
          .map(sessions.lakehouse()::table)
          .filter(DeltaTable::exists)
          .isPresent()) {
        throw new QueryException(
            source
                + ": "
                + name
                + " is a lakehouse table, which these rows would hide. Give them another name.");
      }
      session.register(name, () -> loader.load(session, "tealrun__fetched"));
    }
  }

  /** Makes a Java function a macro of the connection, in place of any earlier one. */
  public void define(String name, SqlFunction function) {
    sql(sessions.database().functions().register(name, function), List.of());
  }

  private List<Column> columns(Statement query) {
    if (query.parsed() instanceof ParsedStatement.Explain) {
      return TextTable.PLAN_COLUMNS;
    }
    try (LakehouseSession session = open()) {
      return session.describe(query);
    }
  }

  private KeptRows run(ParsedStatement parsed) {
    try (LakehouseSession session =
        parsed.definedName().map(this::openToDefine).orElseGet(this::open)) {
      session.expect(() -> TableColumns.of(filled, sessions.lakehouse()));
      return session.runShared(parsed);
    }
  }

  /** The object's values may come from anything that its author has read. */
  private LakehouseSession openToDefine(String name) {
    author.supervisor().defining(name);
    LakehouseSession session = open();
    author.reads().ifPresent(session.snapshots()::inherit);
    return session;
  }

  /** Runs a query to its end, and draws its first rows. */
  public TextTable draw(Statement query, int maxRows) {
    unused.remove(query);
    if (query.parsed() instanceof ParsedStatement.Explain) {
      return QueryResult.draw(stream(query, Expected.FEW_ROWS), maxRows);
    }
    return new Preview(this::open, sessions.lakehouse(), query).draw(maxRows);
  }

  private Rows stream(Statement query, Expected expected) {
    unused.remove(query);
    LakehouseSession session = open();
    try {
      return session.stream(query, expected);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private final class Writer implements ResultWriter {
    private final List<ParsedStatement> query;
    private final Optional<Mode> chosenMode;
    private final WriteOptions options;

    Writer(List<ParsedStatement> query, Optional<Mode> chosenMode, WriteOptions options) {
      this.query = query;
      this.chosenMode = chosenMode;
      this.options = options;
    }

    @Override
    public ResultWriter mode(Mode mode) {
      return new Writer(query, Optional.of(mode), options.withMode(mode));
    }

    @Override
    public WriteOptions options() {
      return options;
    }

    @Override
    public ResultWriter withOptions(WriteOptions changed) {
      return new Writer(query, chosenMode, changed);
    }

    @Override
    public WriteResult saveAsTable(String table) {
      if (chosenMode.isEmpty()) {
        throw new TealrunException(
            "Say how to write " + table + ", as in write().mode(Mode.APPEND).");
      }
      unused.remove(query.get(query.size() - 1).statement());
      WriteRequest write =
          WriteRequest.of(
                  TableName.parse(table, sessions.lakehouse().schema()),
                  options,
                  query,
                  new HashMap<>(sessions.lakehouse().parameters()),
                  LoopBatches.alone(author))
              .from(author);
      if (options.mode() != Mode.VIEW) {
        return LoopBatches.checked(
            new TableWriter(sessions).write(write), write, sessions.lakehouse());
      }
      author.supervisor().beforeViewChange(write.table());
      return ViewChange.of(write).run(sessions, author);
    }
  }
}
