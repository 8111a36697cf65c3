package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.CatalogEntry.TableMacro;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Attach;
import io.tealrun.internal.sql.ParsedStatement.Call;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.CopyTo;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Detach;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.DropObject;
import io.tealrun.internal.sql.ParsedStatement.ExportDatabase;
import io.tealrun.internal.sql.ParsedStatement.Pragma;
import io.tealrun.internal.sql.ParsedStatement.Query;
import io.tealrun.internal.sql.ParsedStatement.ResetVariable;
import io.tealrun.internal.sql.ParsedStatement.SetVariable;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What a read-only connection may run: the statements, table functions and settings that are known
 * to write no file. Whatever a later DuckDB adds is refused until it is listed here.
 */
final class ReadOnlyRules {
  /** These change only what is in memory, since a file can be attached only as READ_ONLY. */
  private static final List<Class<? extends ParsedStatement>> STATEMENTS =
      List.of(
          Query.class,
          CreateTable.class,
          CreateView.class,
          CreateMacro.class,
          Change.class,
          Drop.class,
          SetVariable.class,
          ResetVariable.class,
          Call.class,
          Detach.class);

  private static final Set<String> OBJECTS = Set.of("TYPE", "SEQUENCE", "SCHEMA", "INDEX");

  /** Besides the readers of files and the generators of rows, which are never listed as unknown. */
  private static final Pattern TABLE_FUNCTIONS =
      Pattern.compile(
          "duckdb_\\w+|pragma_\\w+|delta_scan|query_table|histogram(_values)?|read_duckdb"
              + "|parquet_bloom_probe|test_(all|vector)_types|which_secret|changes|table_changes(_by_path)?");

  private static final Set<String> PRAGMAS =
      Set.of(
          "collations",
          "database_list",
          "database_size",
          "extension_versions",
          "functions",
          "metadata_info",
          "platform",
          "show",
          "show_databases",
          "show_tables",
          "show_tables_expanded",
          "storage_info",
          "table_info",
          "user_agent",
          "version",
          "enable_progress_bar",
          "disable_progress_bar",
          "enable_optimizer",
          "disable_optimizer");

  private static final Set<String> SETTINGS =
      Set.of(
          // What SQL means.
          "timezone",
          "time",
          "calendar",
          "default_collation",
          "default_order",
          "default_null_order",
          "null_order",
          "integer_division",
          "ieee_floating_point_ops",
          "error_on_division_by_zero",
          "binary_as_string",
          "order_by_non_integer_literal",
          "scalar_subquery_error_on_multiple_rows",
          "preserve_identifier_case",
          "preserve_insertion_order",
          "disable_timestamptz_casts",
          "file_search_path",
          // Limits and tuning.
          "threads",
          "worker_threads",
          "memory_limit",
          "max_memory",
          "operator_memory_limit",
          "max_temp_directory_size",
          "max_execution_time",
          "max_expression_depth",
          "pivot_limit",
          "pivot_filter_threshold",
          "enable_optimizer",
          "disabled_optimizers",
          "prefer_range_joins",
          "parquet_metadata_cache",
          "enable_external_file_cache",
          // What is shown.
          "explain_output",
          "enable_progress_bar",
          "enable_progress_bar_print",
          "progress_bar_time");

  private ReadOnlyRules() {}

  /**
   * Throws unless the statement is known to be harmless. Views and macros pass as they are made.
   */
  static void check(Statement statement, Catalog catalog, DuckParser parser) {
    ParsedStatement parsed = statement.parsed().unexplained();
    References references = statement.references(parser);
    if (writesFiles(parsed, references)
        || (parsed instanceof Attach attach && !attach.inMemory() && !attach.readOnly())) {
      throw refusal(parsed, "This statement writes files");
    } else if (!isHarmless(parsed) || references.has(Effect.Kind.UNPARSED)) {
      throw notKnownHarmless(statement, parser, problem -> refusal(parsed, problem));
    }
    for (String function : references.tableFunctions()) {
      // A macro that shares a name with one of DuckDB's functions need not be what is called.
      boolean macro =
          catalog.find(TableMacro.class, function).isPresent()
              && !parser.isBuiltInFunction(function);
      if (!macro && !TABLE_FUNCTIONS.matcher(function).matches()) {
        throw refusal(parsed, function + "() is not known to leave files alone");
      }
    }
  }

  static boolean writesFiles(ParsedStatement statement, References references) {
    return statement instanceof CopyTo
        || statement instanceof ExportDatabase
        || references.has(Effect.Kind.WRITES_FILES);
  }

  /** A statement that is not recognised may only be mistyped, and then gets its syntax error. */
  static QueryException notKnownHarmless(
      Statement statement, DuckParser parser, Function<String, QueryException> refusal) {
    String keyword = statement.parsed().unexplained().keyword();
    return parser
        .syntaxError(statement)
        .map(QueryException::new)
        .orElseGet(
            () ->
                refusal.apply("This " + keyword + " statement is not known to leave files alone"));
  }

  static boolean isHarmless(ParsedStatement statement) {
    if (statement instanceof CreateObject create) {
      return OBJECTS.contains(create.type());
    } else if (statement instanceof DropObject drop) {
      return OBJECTS.contains(drop.type());
    } else if (statement instanceof Setting) {
      return SETTINGS.contains(statement.targetName());
    } else if (statement instanceof Pragma pragma) {
      return PRAGMAS.contains(pragma.name()) || SETTINGS.contains(pragma.name());
    }
    return statement instanceof Attach
        || STATEMENTS.stream().anyMatch(kind -> kind.isInstance(statement));
  }

  private static QueryException refusal(ParsedStatement statement, String problem) {
    return StatementRules.refusal(statement, problem + ", and the connection is read-only.");
  }
}
