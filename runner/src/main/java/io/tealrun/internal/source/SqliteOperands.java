package io.tealrun.internal.source;

import io.tealrun.internal.sql.Token;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the values that a SQLite query compares a parameter with, whatever its result holds. */
final class SqliteOperands {
  /**
   * @param query gives all of its values, as the column x
   */
  record Operand(String name, String query) {}

  private final Connection connection;
  private final List<Token> tokens;

  /** Each table and view that the query names, alone and with what may be its alias. */
  private final Set<String> tables = new LinkedHashSet<>();

  SqliteOperands(Connection connection, List<Token> tokens) throws SQLException {
    this.connection = connection;
    this.tokens = tokens;
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    try (Statement statement = connection.createStatement();
        ResultSet names = statement.executeQuery("SELECT name FROM sqlite_master")) {
      while (names.next()) {
        known.add(names.getString(1));
      }
    }
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).isName()
          && known.contains(tokens.get(i).unquoted().replaceAll("^[\\[`]|[\\]`]$", ""))) {
        tables.add(sql(tokens.subList(i, i + 1)));
        int alias = i + 1 < tokens.size() && tokens.get(i + 1).is("AS") ? i + 2 : i + 1;
        if (alias < tokens.size() && tokens.get(alias).isName()) {
          tables.add(sql(tokens.subList(i, alias + 1)));
        }
      }
    }
  }

  /** The other side itself, if it can be evaluated for each row of a table. */
  List<Operand> certain(Comparison comparison) {
    List<Token> operand = comparison.operand();
    boolean perRow =
        operand.stream()
            .noneMatch(token -> token.isAny("min", "max") || token.kind() == Token.Kind.PARAMETER);
    return perRow && operand.stream().anyMatch(Token::isName) ? resolve(operand) : List.of();
  }

  /** The part of the query that makes the other side's values: all of it, if that is not known. */
  List<Token> origin(Comparison comparison) {
    return columnsIn(comparison.other()).isEmpty() ? tokens : comparison.other();
  }

  /** The columns among which the other side's must be. */
  List<Operand> possible(Comparison comparison) {
    List<Token> mentions =
        comparison.other().isEmpty() ? orderedByNoConstant() : comparison.other();
    List<Operand> columns = columnsIn(mentions);
    // Names that no table has were given in the query, to columns that it names elsewhere.
    return columns.isEmpty() && mentions.stream().anyMatch(Token::isName)
        ? columnsIn(tokens)
        : columns;
  }

  /** Both sides of each comparison by order that a value may reach through a subquery. */
  private List<Token> orderedByNoConstant() {
    List<Token> sides = new ArrayList<>();
    for (int i = 1; i < tokens.size(); i++) {
      if (tokens.get(i - 1).isAny("<", ">", "BETWEEN")) {
        Comparison each = Comparison.at(tokens, i);
        boolean subquery = each.own().stream().allMatch(token -> token.is("("));
        if (subquery || each.own().stream().anyMatch(Token::isName)) {
          sides.addAll(each.other());
          sides.addAll(each.own());
        }
      }
    }
    return sides;
  }

  private List<Operand> columnsIn(List<Token> mentions) {
    Set<Operand> columns = new LinkedHashSet<>();
    for (int i = 0; i < mentions.size(); i++) {
      if (mentions.get(i).isName() && !mentions.get(i).text().matches("(?i)current_\\w+")) {
        boolean qualified = i > 1 && mentions.get(i - 1).is(".");
        columns.addAll(resolve(mentions.subList(qualified ? i - 2 : i, i + 1)));
      }
    }
    return List.copyOf(columns);
  }

  private List<Operand> resolve(List<Token> expression) {
    String name = sql(expression);
    List<Operand> found = new ArrayList<>();
    for (String table : tables) {
      String query = "SELECT " + name + " AS x FROM " + table;
      if (isValid(query)) {
        found.add(new Operand(name, query));
      }
    }
    return found;
  }

  private boolean isValid(String query) {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      return statement.getMetaData().getColumnCount() == 1;
    } catch (SQLException notOfThatTable) {
      return false;
    }
  }

  /** With backquotes, since SQLite takes an unknown name in double quotes for a string. */
  private static String sql(List<Token> tokens) {
    var sql = new StringBuilder();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (i > 0 && tokens.get(i - 1).end() < token.offset()) {
        sql.append(' ');
      }
      sql.append(
          token.kind() == Token.Kind.QUOTED_NAME
              ? "`" + token.unquoted().replace("`", "``") + "`"
              : token.text());
    }
    return sql.toString();
  }
}
