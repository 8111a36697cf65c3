package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.TargetTypes;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement.Insert;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An INSERT into a temporary or attached table. DuckDB would round its values to the table's types,
 * so if it reads files, its query is wrapped in casts that fail instead.
 */
public final class InsertFromFiles {
  private final Session session;
  private final Statement whole;
  private final Statement insert;
  private final FilledTable table;
  private final boolean byName;

  /** Any WITH clause before the word INSERT. */
  private final String with;

  /** Without ON CONFLICT or RETURNING. */
  private final List<Token> query;

  private InsertFromFiles(Statement whole, Statement insert, Statement rest, Session session) {
    this.session = session;
    this.whole = whole;
    this.insert = insert;
    int queryStart = insert.text().length() - rest.text().length();
    var head =
        new TokenCursor(
            insert.tokens().stream().filter(token -> token.offset() < queryStart).toList());
    head.skipTo("INSERT");
    with = insert.text().substring(0, head.peek().offset());
    head.skipPast("INTO");
    List<Token> name = head.skipTo("AS", "BY", "(", "DEFAULT");
    head.skipTo("BY", "(");
    byName = head.at("BY", "NAME");
    head.skipTo("(");
    table = new FilledTable(session, name, head.skipTo("BY"));

    var in = new TokenCursor(insert.tokens().subList(head.position(), insert.tokens().size()));
    while (!in.atEnd() && !in.at("ON", "CONFLICT") && !in.at("RETURNING")) {
      in.skip();
    }
    query = insert.tokens().subList(head.position(), head.position() + in.position());
  }

  /** Empty unless the statement inserts the rows of a query. */
  public static Optional<InsertFromFiles> of(Statement statement, Session session) {
    if (!(statement.parsed().executed() instanceof Insert insert)) {
      return Optional.empty();
    }
    // A list with DEFAULT in it is no query by itself.
    return insert
        .query()
        .filter(rest -> !(rest.hasAny("VALUES") && rest.hasAny("DEFAULT")))
        .map(rest -> new InsertFromFiles(statement, insert.statement(), rest, session));
  }

  /** The table's columns, which settle what the files leave open. */
  public TargetTypes targetTypes() {
    List<Column> columns = table.columns();
    Map<String, String> types = new HashMap<>();
    columns.forEach(column -> types.put(Names.fold(column.name()), column.type()));
    List<String> unnamed = TargetTypes.namesWithoutHeader(byName ? 0 : columns.size());
    for (int position = 0; position < unnamed.size(); position++) {
      types.putIfAbsent(unnamed.get(position), columns.get(position).type());
    }
    return new TargetTypes(
        types,
        /* replaced= */ false,
        /* wantsText= */ false,
        columns.stream().map(Column::name).toList());
  }

  /** The statement's text, such that it changes no value. It has these files' columns to read. */
  public String exact(List<FileColumn> inFiles, Collection<String> paths) {
    int start = query.get(0).offset();
    int end = query.get(query.size() - 1).end();
    String text = insert.text().substring(start, end);
    String alone = with.isEmpty() ? text : with + " FROM (" + text + ")";
    List<Column> given = session.describe(alone);
    List<Column> filled = filledBy(given);
    if (filled.size() != given.size()) {
      // DuckDB says which columns do not match.
      return whole.text();
    }
    var origins = new FileOrigins(session, alone, inFiles);
    String files = paths.stream().map(FilledTable::shownPath).sorted().collect(joining(", "));
    List<String> values = new ArrayList<>();
    for (int position = 0; position < given.size(); position++) {
      Column from = given.get(position);
      Column to = filled.get(position);
      String value = identifier(to.name());
      if (!from.type().equals(to.type()) && !from.type().equals("\"NULL\"")) {
        origins.checkSpelling(
            position, DuckType.parse(from.type()), to.name(), DuckType.parse(to.type()));
        String misfit =
            inFiles.stream()
                .filter(file -> file.name().equalsIgnoreCase(from.name()))
                .flatMap(file -> file.misfit(to.type()).stream())
                .map(sentence -> " " + sentence + ".")
                .findFirst()
                .orElse("");
        value =
            FilledTable.exactCast(
                    to,
                    misfit.isEmpty() && !files.isEmpty() ? files + ": " : "",
                    "Give the column another type, or cast it in the query." + misfit)
                + " AS "
                + value;
      }
      values.add(value);
    }
    int shift = whole.text().length() - insert.text().length();
    return new Edits(whole)
        .insert(shift + start, " SELECT " + String.join(", ", values) + " FROM (")
        .insert(shift + end, ") AS copied(" + FilledTable.names(filled) + ")")
        .apply()
        .text();
  }

  private List<Column> filledBy(List<Column> given) {
    List<Column> columns = table.columns();
    if (!byName) {
      return columns;
    }
    return given.stream()
        .flatMap(from -> columns.stream().filter(to -> to.name().equalsIgnoreCase(from.name())))
        .toList();
  }
}
