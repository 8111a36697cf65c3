package io.tealrun.internal.catalog;

import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gives a session what its statements name: lakehouse tables, as views over pinned snapshots, and
 * the views and macros that were made through the connection.
 */
final class Binder {
  private final Session session;
  private final Lakehouse lakehouse;
  private final SharedObjects shared;
  private final Snapshots snapshots;
  private final Consumer<Command> define;
  private final TableViews views;
  private final Set<String> ownRelations = new HashSet<>();
  private final Set<String> ownMacros = new HashSet<>();
  private final Set<String> ownVariables = new HashSet<>();

  /** {@code define} runs the statement that makes a shared view or macro. */
  Binder(
      Session session,
      Lakehouse lakehouse,
      SharedObjects shared,
      Snapshots snapshots,
      TableViews views,
      Consumer<Command> define) {
    this.views = views;
    this.session = session;
    this.lakehouse = lakehouse;
    this.shared = shared;
    this.snapshots = snapshots;
    this.define = define;
  }

  /**
   * Binds what the parser finds, and tells whether it understood the statement. Whatever it misses,
   * DuckDB asks for through {@link #bindMissing}.
   */
  boolean bindNamedBy(Command command) {
    List<Token> tokens = command.statement().tokens();
    for (int i = 1; i < tokens.size(); i++) {
      if (tokens.get(i).kind() == Token.Kind.PARAMETER) {
        bindVariable(tokens.get(i).text().substring(1));
      } else if (i > 1 && tokens.get(i - 2).is("getvariable")) {
        bindVariable(tokens.get(i).unquoted());
      }
      if (tokens.get(i).is("(") && tokens.get(i - 1).isName()) {
        bindMacro(tokens.get(i - 1).unquoted().toLowerCase(Locale.ROOT));
      }
    }
    Optional<SyntaxTree> tree =
        command.query().flatMap(query -> new DuckParser(session).parse(query.text()));
    tree.ifPresent(parsed -> parsed.tables().forEach(this::bind));
    return tree.isPresent();
  }

  /** Binds the table that DuckDB could not find, and tells whether to try again. */
  boolean bindMissing(String missing, Statement statement) {
    // When the schema exists, DuckDB's error leaves it out, so the statement has to supply it.
    Set<List<String>> candidates = new LinkedHashSet<>();
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd()) {
      List<String> name = in.dottedName();
      if (name.isEmpty()) {
        in.next();
      } else if (name.size() == 2 && name.get(1).equalsIgnoreCase(missing)) {
        candidates.add(name);
      }
    }
    candidates.add(List.of(missing));
    candidates.add(List.of(missing.split("\\.", -1)));
    return candidates.stream().anyMatch(this::bind);
  }

  /** Tells whether this made anything new. */
  boolean bind(List<String> name) {
    if (name.size() == 2 && name.get(0).equalsIgnoreCase("information_schema")) {
      lakehouse
          .schemas()
          .forEach(
              schema -> lakehouse.tables(schema).forEach(table -> bind(List.of(schema, table))));
      return false;
    } else if (isOwn(name) || views.has(name) || name.size() > 2) {
      shared
          .readsBehindSource(key(name))
          .filter(unused -> !ownRelations.contains(key(name)))
          .ifPresent(snapshots::inherit);
      return false;
    }
    Optional<TableName> table = lakehouse.name(name);
    Optional<TableScan> files = table.flatMap(snapshots::files);
    if (files.isPresent()) {
      return views.add(table.orElseThrow().schema(), table.orElseThrow().table(), files.get());
    }
    Optional<Command> view =
        shared
            .view(key(name.get(name.size() - 1)))
            .filter(found -> !ownRelations.contains(key(found.target())));
    view.ifPresent(
        found -> {
          note(found); // Before its own names are bound, or views that read each other would never
          // end.
          define.accept(found);
        });
    return view.isPresent();
  }

  private void bindVariable(String name) {
    shared
        .readsBehind(name)
        .filter(unused -> !ownVariables.contains(key(name)))
        .ifPresent(snapshots::inherit);
  }

  void bindMacro(String name) {
    shared.macro(name).filter(unused -> ownMacros.add(name)).ifPresent(define);
  }

  /** Whether the name means something made in SQL, which hides any table of that name. */
  boolean isOwn(List<String> name) {
    return ownRelations.contains(key(name)) || (name.size() == 1 && shared.hasTable(key(name)));
  }

  /** Notes what a statement is about to make or drop. */
  void note(Command command) {
    switch (command.kind()) {
      case CREATE_TABLE, CREATE_VIEW -> ownRelations.add(key(command.target()));
      case CREATE_MACRO -> ownMacros.add(command.targetKey());
      case SET_VARIABLE -> ownVariables.add(command.targetKey());
      case DROP -> ownRelations.remove(key(command.target()));
      default -> {}
    }
  }

  private static String key(List<String> name) {
    return key(String.join(".", name));
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
