/**
 * Translates the Spark SQL expressions in a table's definition, where they mean the same in DuckDB.
 * Start at {@link io.tealrun.internal.expression.SparkExpression}.
 */
package io.tealrun.internal.expression;
