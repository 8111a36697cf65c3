package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.sql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A DuckDB column type. */
public sealed interface DuckType {
  /**
   * A type with no parts that tealrun looks into.
   *
   * @param name its first word, such as {@code DECIMAL}, or {@code TIMESTAMPTZ}
   * @param sql its whole spelling
   */
  record Scalar(String name, String sql) implements DuckType {}

  /** A list, or an array of fixed size. */
  record ListOf(DuckType element) implements DuckType {}

  /** A map. */
  record MapOf(DuckType key, DuckType value) implements DuckType {}

  /** A struct, or the columns of a result. */
  record Struct(List<Member> members) implements DuckType {}

  /** A named part of a struct. */
  record Member(String name, DuckType type) {}

  /** The type of a result's rows. */
  static Struct of(List<Column> columns) {
    return new Struct(
        columns.stream().map(column -> new Member(column.name(), parse(column.type()))).toList());
  }

  /** Reads a type as DuckDB prints it. */
  static DuckType parse(String sql) {
    return read(new TokenCursor(Tokenizer.significant("type", sql)), sql);
  }

  private static DuckType read(TokenCursor in, String sql) {
    DuckType type;
    if (in.accept("STRUCT", "(")) {
      List<Member> members = new ArrayList<>();
      while (!in.accept(")")) {
        members.add(new Member(in.next().unquoted(), read(in, sql)));
        in.accept(",");
      }
      type = new Struct(members);
    } else if (in.accept("MAP", "(")) {
      DuckType key = read(in, sql);
      in.accept(",");
      type = new MapOf(key, read(in, sql));
      in.accept(")");
    } else {
      type = readScalar(in, sql);
    }
    while (in.at("[")) {
      in.skip();
      type = new ListOf(type);
    }
    return type;
  }

  private static Scalar readScalar(TokenCursor in, String sql) {
    Token first = in.next();
    int end = first.end();
    while (!in.atEnd() && !in.at(",") && !in.at(")") && !in.at("[")) {
      end = in.skip().end();
    }
    String spelling = sql.substring(first.offset(), end);
    String name = first.unquoted().toUpperCase(Locale.ROOT);
    return new Scalar(spelling.endsWith("WITH TIME ZONE") ? name + "TZ" : name, spelling);
  }
}
