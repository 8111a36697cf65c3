package io.tealrun.internal.expression;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Quote;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * An expression in Spark's SQL, over a table's columns, as SQL for DuckDB.
 *
 * <p>Only listed forms are translated, and each for the types for which both engines agree. Where
 * Spark's answer depends on its version or its ANSI setting, as on overflow, the SQL fails instead.
 *
 * @param columns the top-level columns that it reads
 */
public record SparkExpression(String sql, DeltaType type, Set<Field> columns) {
  /**
   * What an expression is read against.
   *
   * @param zone the session's time zone, which stands for that of a Spark session
   * @param columnSql gives the SQL of a top-level column
   */
  public record Scope(Struct schema, String zone, Function<Field, String> columnSql) {
    public Scope(Struct schema, String zone) {
      this(schema, zone, column -> Quote.identifier(column.name()));
    }
  }

  /** Translates it, or throws an {@link UntranslatableException}. */
  public static SparkExpression of(String spark, Scope scope) {
    return new SparkParser(spark, scope, /* asWritten= */ false).parse(Optional.empty());
  }

  /** As {@link #of}, cast to a type as Spark would cast it. */
  public static SparkExpression of(String spark, Scope scope, DeltaType type) {
    return new SparkParser(spark, scope, /* asWritten= */ false).parse(Optional.of(type));
  }

  /**
   * The Spark SQL that means what one of DuckDB's expressions does, and that {@link #of} takes.
   *
   * @param expression a node of DuckDB's syntax tree
   */
  public static String fromDuckDb(JsonNode expression, Scope scope) {
    String spark = SparkPrinter.print(expression);
    new SparkParser(spark, scope, /* asWritten= */ true).parse(Optional.empty());
    return spark;
  }

  /** A column's name in Spark's SQL. */
  public static String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }
}
