package io.tealrun.internal.sql;

import io.tealrun.internal.sql.ParsedStatement.Alter;
import io.tealrun.internal.sql.ParsedStatement.Attach;
import io.tealrun.internal.sql.ParsedStatement.Call;
import io.tealrun.internal.sql.ParsedStatement.Comment;
import io.tealrun.internal.sql.ParsedStatement.CopyFrom;
import io.tealrun.internal.sql.ParsedStatement.CopyTo;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Delete;
import io.tealrun.internal.sql.ParsedStatement.Detach;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.DropObject;
import io.tealrun.internal.sql.ParsedStatement.Explain;
import io.tealrun.internal.sql.ParsedStatement.ExportDatabase;
import io.tealrun.internal.sql.ParsedStatement.ImportDatabase;
import io.tealrun.internal.sql.ParsedStatement.Insert;
import io.tealrun.internal.sql.ParsedStatement.Merge;
import io.tealrun.internal.sql.ParsedStatement.ObjectType;
import io.tealrun.internal.sql.ParsedStatement.OnConflict;
import io.tealrun.internal.sql.ParsedStatement.Other;
import io.tealrun.internal.sql.ParsedStatement.Pragma;
import io.tealrun.internal.sql.ParsedStatement.Query;
import io.tealrun.internal.sql.ParsedStatement.ResetVariable;
import io.tealrun.internal.sql.ParsedStatement.SetVariable;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import io.tealrun.internal.sql.ParsedStatement.TransactionControl;
import io.tealrun.internal.sql.ParsedStatement.Truncate;
import io.tealrun.internal.sql.ParsedStatement.Update;
import io.tealrun.internal.sql.ParsedStatement.Use;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Reads a statement's outline: its kind, its target, and where its query starts. It refuses
 * nothing, so that bad syntax gets DuckDB's own error.
 */
final class StatementParser {

  /** The keywords that start a query and are followed by a table. */
  static final Set<String> QUERIES_OF_A_TABLE =
      Set.of(
          "FROM",
          "TABLE",
          "PIVOT",
          "UNPIVOT",
          "PIVOT_WIDER",
          "PIVOT_LONGER",
          "DESCRIBE",
          "DESC",
          "SHOW",
          "SUMMARIZE");

  private static final Set<String> OTHER_QUERIES = Set.of("SELECT", "WITH", "VALUES");

  private final Statement statement;
  private final TokenCursor in;

  StatementParser(Statement statement) {
    this.statement = statement;
    this.in = new TokenCursor(statement.tokens());
  }

  ParsedStatement parse() {
    if (in.accept("WITH") && !skipToChange()) {
      return new Query(statement);
    }
    String keyword = word();
    return switch (keyword) {
      case "CREATE" -> create();
      case "DROP" -> drop();
      case "ALTER" -> alter();
      case "COMMENT" -> comment();
      case "INSERT" -> insert();
      case "UPDATE" -> new Update(statement, in.dottedName());
      case "DELETE" ->
          new Delete(statement, nameAfter("FROM"), !statement.hasAny("WHERE", "USING"));
      case "TRUNCATE" -> new Truncate(statement, nameAfter("TABLE"));
      case "MERGE" -> new Merge(statement, nameAfter("INTO"));
      case "OPTIMIZE", "VACUUM", "RESTORE" -> upkeep(keyword);
      case "COPY" -> copy();
      case "EXPORT" -> new ExportDatabase(statement);
      case "IMPORT" -> new ImportDatabase(statement);
      case "EXPLAIN" -> explain();
      case "SET", "RESET" -> set(keyword.equals("RESET"));
      case "USE" -> new Use(statement);
      case "ATTACH" -> attach();
      case "DETACH" -> detach();
      case "CALL" -> new Call(statement, restAfter("FROM "));
      case "PRAGMA" -> pragma();
      case "BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT" ->
          new TransactionControl(statement);
      default ->
          keyword.equals("(") || startsQuery(keyword) ? new Query(statement) : new Other(statement);
    };
  }

  /** Passes the CTEs of {@code WITH … INSERT} and the like; false if a query follows them. */
  private boolean skipToChange() {
    while (!in.atEnd() && !in.atAny("SELECT", "FROM")) {
      if (in.skip().is(")") && in.atAny("INSERT", "UPDATE", "DELETE", "MERGE")) {
        return true;
      }
    }
    return false;
  }

  private ParsedStatement create() {
    OnConflict onConflict = in.accept("OR", "REPLACE") ? OnConflict.REPLACE : OnConflict.ERROR;
    boolean temporary = in.acceptAny("TEMP", "TEMPORARY");
    in.acceptAny("RECURSIVE", "UNIQUE");
    String type = in.accept("PERSISTENT") ? "PERSISTENT " + word() : word();
    if (in.accept("IF", "NOT", "EXISTS") && onConflict == OnConflict.ERROR) {
      onConflict = OnConflict.IGNORE;
    }
    List<String> name = in.dottedName();
    in.skipPast("AS");
    return switch (type) {
      case "TABLE" -> new CreateTable(statement, name, temporary, onConflict, restAfter(""));
      case "VIEW" -> new CreateView(statement, name, temporary, onConflict, restAfter(""));
      case "MACRO", "FUNCTION" -> {
        boolean table = in.accept("TABLE");
        yield new CreateMacro(
            statement, name, temporary, onConflict, table, restAfter(table ? "" : "SELECT "));
      }
      default -> {
        Optional<Statement> values =
            in.accept("ENUM") && atQuery(in) ? restAfter("") : Optional.empty();
        yield new CreateObject(statement, type, name, temporary, onConflict, values);
      }
    };
  }

  private ParsedStatement drop() {
    Optional<ObjectType> type = objectType();
    if (type.isPresent()) {
      return new Drop(statement, type.get(), nameAfter("IF", "EXISTS"));
    }
    return new DropObject(statement, word(), nameAfter("IF", "EXISTS"));
  }

  private ParsedStatement alter() {
    Optional<ObjectType> type = objectType();
    if (type.isEmpty()) {
      return new Other(statement);
    }
    List<String> name = nameAfter("IF", "EXISTS");
    boolean renames = in.accept("RENAME");
    Optional<String> newName =
        renames && in.accept("TO") ? Optional.of(Names.key(in.dottedName())) : Optional.empty();
    return new Alter(statement, type.get(), name, renames, newName);
  }

  private ParsedStatement comment() {
    in.accept("ON");
    if (in.accept("COLUMN")) {
      List<String> column = in.dottedName();
      return new Comment(statement, column.subList(0, Math.max(0, column.size() - 1)));
    }
    return objectType().isPresent()
        ? new Comment(statement, in.dottedName())
        : new Other(statement);
  }

  private Optional<ObjectType> objectType() {
    if (in.accept("TABLE")) {
      return Optional.of(ObjectType.TABLE);
    } else if (in.accept("VIEW")) {
      return Optional.of(ObjectType.VIEW);
    } else if (in.acceptAny("MACRO", "FUNCTION")) {
      return Optional.of(in.accept("TABLE") ? ObjectType.TABLE_MACRO : ObjectType.MACRO);
    }
    return Optional.empty();
  }

  private ParsedStatement insert() {
    in.skipPast("INTO");
    List<String> name = in.dottedName();
    while (!in.atEnd() && !atQuery(in)) {
      in.skip();
    }
    return new Insert(statement, name, restAfter(""));
  }

  /** Whether a query comes next, perhaps in brackets. */
  static boolean atQuery(TokenCursor in) {
    int start = in.position();
    while (in.at("(")) {
      in.next();
    }
    boolean found = !in.atEnd() && startsQuery(in.peek().text().toUpperCase(Locale.ROOT));
    in.moveTo(start);
    return found;
  }

  private static boolean startsQuery(String word) {
    return OTHER_QUERIES.contains(word) || QUERIES_OF_A_TABLE.contains(word);
  }

  /** A VACUUM without a table, or with options before it, is DuckDB's own. */
  private ParsedStatement upkeep(String keyword) {
    List<String> name = UpkeepStatementReader.table(in);
    return keyword.equals("VACUUM") && name.isEmpty()
        ? new Other(statement)
        : new ParsedStatement.Upkeep(statement, name);
  }

  private ParsedStatement copy() {
    if (in.at("(")) {
      Statement query = statement.slice(in.peek().offset(), in.skip().end());
      in.accept("TO");
      return new CopyTo(statement, query, Optional.of(query), file());
    }
    if (in.atEnd() || in.at("FROM", "DATABASE")) {
      return new Other(statement);
    }
    int start = in.peek().offset();
    List<String> table = in.dottedName();
    Statement name = statement.slice(start, in.atEnd() ? start : in.peek().offset());
    if (in.at("(")) {
      in.skip();
    }
    if (in.accept("FROM")) {
      return new CopyFrom(statement, table, file());
    }
    in.accept("TO");
    return new CopyTo(statement, name.prefixed("FROM "), Optional.empty(), file());
  }

  private Optional<Token> file() {
    return in.atString() ? Optional.of(in.next()) : Optional.empty();
  }

  private ParsedStatement explain() {
    boolean analyze = in.acceptAny("ANALYZE", "ANALYSE");
    if (in.at("(") && !atQuery(in)) {
      analyze |= statement.slice(in.peek().offset(), in.skip().end()).hasAny("ANALYZE", "ANALYSE");
    }
    Optional<Statement> explained = restAfter("");
    return explained.isPresent()
        ? new Explain(statement, explained.get().parsed(), analyze)
        : new Other(statement);
  }

  private ParsedStatement set(boolean reset) {
    if (in.accept("VARIABLE")) {
      List<String> name = in.dottedName();
      in.acceptAny("=", "TO");
      return reset
          ? new ResetVariable(statement, name)
          : new SetVariable(statement, name, restAfter("SELECT "));
    }
    in.acceptAny("SESSION", "LOCAL", "GLOBAL");
    return setting(in.dottedName());
  }

  private ParsedStatement setting(List<String> name) {
    return Set.of("schema", "search_path").contains(Names.key(name))
        ? new Use(statement)
        : new Setting(statement, name);
  }

  /** One that assigns a value is a SET by another name. */
  private ParsedStatement pragma() {
    List<String> name = in.dottedName();
    return in.at("=") ? setting(name) : new Pragma(statement, Names.key(name));
  }

  private ParsedStatement attach() {
    in.accept("OR", "REPLACE");
    in.accept("DATABASE");
    in.accept("IF", "NOT", "EXISTS");
    in.accept("DATABASE");
    String path = file().map(Token::unquoted).orElse("");
    boolean inMemory = path.equals(":memory:") && (in.atEnd() || in.atAny("AS", "("));
    int afterPath = in.position();
    String database = path.replaceFirst("^.*[/\\\\]", "").replaceFirst("\\..*", "");
    if (in.skipPast("AS")) {
      database = String.join(".", in.dottedName());
    } else {
      in.moveTo(afterPath);
    }
    return new Attach(statement, Names.fold(database), inMemory, optionsSayReadOnly());
  }

  private boolean optionsSayReadOnly() {
    boolean readOnly = false;
    for (boolean more = in.accept("("); more; more = in.skipPast(",")) {
      if (in.acceptAny("READ_ONLY", "READONLY")) {
        in.accept("true");
        readOnly = in.atAny(",", ")");
      }
    }
    return readOnly && !statement.hasAny("READ_WRITE", "READWRITE");
  }

  private ParsedStatement detach() {
    in.accept("DATABASE");
    return new Detach(statement, Names.key(nameAfter("IF", "EXISTS")));
  }

  private String word() {
    return in.atEnd() ? "" : in.next().text().toUpperCase(Locale.ROOT);
  }

  private List<String> nameAfter(String... optionalWords) {
    in.accept(optionalWords);
    return in.dottedName();
  }

  /** The rest of the statement, after a prefix that makes it a query. */
  private Optional<Statement> restAfter(String prefix) {
    return in.atEnd()
        ? Optional.empty()
        : Optional.of(statement.from(in.peek().offset()).prefixed(prefix));
  }
}
