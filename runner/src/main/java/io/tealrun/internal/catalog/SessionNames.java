package io.tealrun.internal.catalog;

import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What names will mean on a connection once the statements noted so far have run. */
final class SessionNames implements AutoCloseable {
  private final Sessions sessions;

  /** Whether each name that a statement has made or dropped is a TEMP table or view now. */
  private final Map<String, Boolean> relations = new HashMap<>();

  private final Map<String, Boolean> databases = new HashMap<>();
  private final Map<String, Command> views = new HashMap<>();
  private final Map<String, Command> macros = new HashMap<>();
  private @Nullable LakehouseSession session;

  SessionNames(Sessions sessions) {
    this.sessions = sessions;
  }

  void note(Command command) {
    String name = command.targetKey();
    var in = new TokenCursor(command.statement().tokens());
    if (command.kind() == Command.Kind.ATTACH) {
      databases.put(attachedAs(command), true);
    } else if (in.accept("DETACH")) {
      in.accept("DATABASE");
      in.accept("IF", "EXISTS");
      databases.put(key(in.dottedName()), false);
    } else if (command.target().size() != 1) {
      return;
    } else if (command.kind() == Command.Kind.CREATE_MACRO) {
      macros.put(name, command);
    } else if (command.dropsTable() || in.at("DROP", "VIEW")) {
      relations.put(name, false);
    } else if (command.kind() == Command.Kind.CREATE_TABLE) {
      relations.put(name, !standsInForTable(command));
    } else if (command.kind() == Command.Kind.CREATE_VIEW) {
      relations.put(name, !standsInForTable(command));
      views.put(name, command);
    } else if (in.at("ALTER") && in.skipPast("RENAME") && in.accept("TO")) {
      relations.put(name, false);
      relations.put(key(in.dottedName()), true);
    }
  }

  private boolean standsInForTable(Command command) {
    Lakehouse lakehouse = sessions.lakehouse();
    return command.has(Command.Modifier.IF_NOT_EXISTS)
        && !isRelation(command.target())
        && lakehouse
            .name(command.target())
            .filter(name -> lakehouse.table(name).exists())
            .isPresent();
  }

  /** Its alias, or else its file's name up to the first dot. */
  private static String attachedAs(Command attach) {
    var in = new TokenCursor(attach.statement().tokens());
    if (in.skipPast("AS")) {
      return key(in.dottedName());
    }
    return key(
        attach.statement().tokens().stream()
            .filter(token -> token.kind() == Token.Kind.STRING)
            .limit(1)
            .map(path -> path.unquoted().replaceFirst("^.*[/\\\\]", "").replaceFirst("\\..*", ""))
            .toList());
  }

  /** Whether the name is that of a TEMP table or a view. */
  boolean isRelation(List<String> name) {
    return name.size() == 1
        && relations.computeIfAbsent(
            key(name),
            key -> sessions.shared().hasTable(key) || sessions.shared().view(key).isPresent());
  }

  /** Whether the name starts with a database that ATTACH has opened. */
  boolean isInDatabase(List<String> name) {
    return name.size() > 1
        && databases.computeIfAbsent(
            key(name.subList(0, 1)),
            duckdb()
                    .strings(
                        "SELECT lower(database_name) FROM duckdb_databases() WHERE NOT internal AND database_name <> 'memory'")
                ::contains);
  }

  /** The lakehouse tables that a statement names, itself or through views and macros. */
  Set<TableName> tablesReadBy(Command command) {
    Set<TableName> tables = new HashSet<>();
    Set<Command> seen = new HashSet<>(Set.of(command));
    Deque<Command> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      Command next = pending.remove();
      for (List<String> name : namesIn(next)) {
        if (isRelation(name)) {
          Optional.ofNullable(views.get(key(name)))
              .or(() -> sessions.shared().view(key(name)))
              .filter(seen::add)
              .ifPresent(pending::add);
        } else {
          sessions.lakehouse().name(name).ifPresent(tables::add);
        }
      }
      for (Token token : next.statement().tokens()) {
        String word = key(List.of(token.unquoted()));
        Optional.ofNullable(macros.get(word))
            .or(() -> sessions.shared().macro(word))
            .filter(seen::add)
            .ifPresent(pending::add);
      }
    }
    return tables;
  }

  /** Where the parser cannot tell, every name and string counts. */
  private Set<List<String>> namesIn(Command command) {
    if (command.kind() == Command.Kind.CREATE_TABLE && command.query().isEmpty()) {
      return Set.of();
    }
    List<Token> tokens = command.query().orElse(command.statement()).tokens();
    Optional<SyntaxTree> tree =
        command
            .query()
            .filter(query -> tokens.stream().noneMatch(token -> token.is("query_table")))
            .flatMap(query -> new DuckParser(duckdb()).parse(query.text()));
    if (tree.isPresent()) {
      return tree.get().tables();
    }
    Set<List<String>> names = new HashSet<>();
    var in = new TokenCursor(tokens);
    while (!in.atEnd()) {
      List<String> name = in.dottedName();
      if (name.isEmpty()) {
        in.next();
      } else {
        names.add(name);
      }
    }
    return names;
  }

  /** Opened only when needed, which a plain query never is. */
  private Session duckdb() {
    if (session == null) {
      session = sessions.open(Optional.empty());
    }
    return session.duckdb();
  }

  private static String key(List<String> name) {
    return String.join(".", name).toLowerCase(Locale.ROOT);
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
