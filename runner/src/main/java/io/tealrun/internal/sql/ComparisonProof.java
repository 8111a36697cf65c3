package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.Constants.isConstant;
import static io.tealrun.internal.sql.TokenTree.at;
import static io.tealrun.internal.sql.TokenTree.clauseEnd;
import static io.tealrun.internal.sql.TokenTree.find;
import static io.tealrun.internal.sql.TokenTree.startsClause;
import static io.tealrun.internal.sql.TokenTree.terms;
import static io.tealrun.internal.sql.TokenTree.words;
import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Shows from its text that SQL cannot meet the fault that {@code ComparisonFault} works around. It
 * must be a known kind of statement that calls only known functions, and each comparison in it must
 * be one of these:
 *
 * <ul>
 *   <li>against a constant, or {@code IN} a subquery;
 *   <li>a condition of WHERE, HAVING, QUALIFY or an inner join, under nothing but AND and OR, by
 *       which DuckDB selects rows without making booleans;
 *   <li>an equality of another join that has only equalities. With more, that join may become a
 *       nested loop that makes booleans of its conditions.
 * </ul>
 *
 * <p>{@code CASE WHEN a = b} is not among them, because the optimizer makes a column of a condition
 * that appears twice. Nor is a query that may group by a constant. Whatever is not understood is
 * not cleared. It goes by tokens because DuckDB gives a syntax tree for queries alone, and takes as
 * long over that as over a small statement.
 */
public final class ComparisonProof {
  private static final int LEADING_WORDS = 8;

  private static final Pattern KNOWN_STATEMENT =
      Pattern.compile(
          "(explain (analyze )?(\\( )?)?(\\(|select|from|with|values|table|describe|show|copy|insert"
              + "|update|delete|alter|drop|set|reset"
              + "|create (or replace )?(temp |temporary )?(table|view|schema|sequence|type)) .*",
          Pattern.DOTALL);
  private static final Pattern MACRO =
      Pattern.compile("create (temp )?macro (\\S+) \\( as .*", Pattern.DOTALL);

  /** tealrun's own macros, which work on file names. */
  private static final Set<String> OWN_MACROS =
      words(
          "tealrun__path tealrun__url tealrun__column_url tealrun__copies tealrun__file_list tealrun__files");

  private static final Set<String> COMPARISONS = words("= == <> != < <= > >= between");
  private static final Set<String> UNKNOWN_SYNTAX =
      words("pivot pivot_wider summarize merge conflict");

  private static final Set<String> FILTERS = words("where having qualify");
  private static final Set<String> OTHER_JOINS =
      words("left right full outer semi anti asof cross natural positional");

  private static final Set<String> DIRECTIONS = words("preceding following");

  private static final Set<String> OPERAND_ENDS = words("and or is as when then else asc desc");

  /** Operators that may take a comparison as their operand, without brackets around it. */
  private static final Set<String> LOOSE_OPERATORS =
      words("not is isnull notnull in like ilike glob similar any all some -> ->>");

  /** After these, a name and a bracket are a relation and its columns rather than a call. */
  private static final Set<String> BEFORE_RELATION =
      words("as into table view exists with recursive references");

  /** What may stand before a bracket: keywords, types, and functions that hide no comparison. */
  private static final Set<String> KNOWN_CALLS =
      words(
          """
          all analyze and as at between by check columns copy cube default describe distinct else
          except exclude exists explain filter force_quote from group grouping grouping_id having
          in include intersect interval join key lateral like limit materialized not offset on or
          order_by over partition_by qualify rename replace rollup select sets then union unique
          using values when where with

          array binary cast char decimal enum float map numeric row struct try_cast varchar

          duckdb_databases duckdb_tables duckdb_types duckdb_views generate_series glob
          parquet_file_metadata parquet_kv_metadata parquet_metadata parquet_schema range
          read_blob read_csv read_csv_auto read_json read_json_auto read_json_objects read_ndjson
          read_parquet read_pdf read_text read_xlsx sniff_csv unnest

          any_value approx_count_distinct approx_quantile arg_max arg_max_null arg_min
          arg_min_null array_agg avg bitstring_agg bit_and bit_or bit_xor bool_and bool_or corr count count_if
          countif covar_pop covar_samp cume_dist dense_rank first first_value fsum group_concat
          kurtosis lag last last_value lead list listagg max max_by mean median min min_by mode
          nth_value ntile percent_rank percentile_cont percentile_disc product quantile
          quantile_cont quantile_disc rank regr_intercept regr_slope row_number skewness stddev
          stddev_pop stddev_samp string_agg sum var_pop var_samp variance

          coalesce current_setting error gen_random_uuid getvariable greatest hash if ifnull
          least nextval random try typeof uuid uuidv4 uuidv7

          abs acos asin atan atan2 cbrt ceil ceiling cos degrees exp floor isfinite isinf isnan
          ln log log10 log2 mod pi pow power radians round round_even sign signbit sin sqrt tan trunc

          ascii base64 char_length chr concat concat_ws contains decode encode ends_with format
          from_base64 hex instr jaro_winkler_similarity lcase left len length levenshtein lower
          lpad ltrim md5 parse_dirpath parse_filename parse_formatted_bytes parse_path position
          prefix printf regexp_extract regexp_extract_all regexp_full_match regexp_matches
          regexp_replace regexp_split_to_array repeat reverse right rpad rtrim sha1 sha256 split
          split_part starts_with str_split string_split strip_accents strlen strpos substr
          substring suffix to_base64 translate trim ucase unhex upper url_decode url_encode

          age current_date date date_add date_diff date_part date_sub date_trunc datediff datepart
          datetrunc day dayname dayofmonth dayofweek dayofyear epoch epoch_ms epoch_us extract
          hour isodow isoyear last_day make_date make_time make_timestamp make_timestamptz minute
          month monthname now quarter second strftime strptime time_bucket timezone to_days
          to_hours to_minutes to_months to_seconds to_timestamp to_years today try_strptime week
          weekofyear year yearweek

          array_length array_to_string cardinality element_at flatten from_json json json_array
          json_array_length json_extract json_extract_string json_keys json_object
          json_serialize_sql json_transform json_type json_valid list_aggregate list_append
          list_concat list_contains list_distinct list_extract list_filter list_has_all
          list_has_any list_max list_min list_position list_slice list_sort list_sum
          list_transform list_value list_zip map_concat map_entries map_extract map_from_entries
          map_keys map_values struct_extract struct_insert struct_pack to_json
          variant_bytes_to_variant""");

  private ComparisonProof() {}

  /** Whether none of these statements can meet the fault by what it says itself. */
  public static boolean clears(String sql) {
    List<TokenTree> script;
    try {
      script = TokenTree.parse(sql);
    } catch (TealrunException unreadable) {
      return false;
    }
    int start = 0;
    while (start < script.size()) {
      int end = find(script, start, node -> node.is(";"));
      if (end > start && !clearsStatement(script.subList(start, end))) {
        return false;
      }
      start = end + 1;
    }
    return true;
  }

  private static boolean clearsStatement(List<TokenTree> nodes) {
    String start =
        nodes.stream().limit(LEADING_WORDS).map(TokenTree::text).collect(joining(" ", "", " "));
    var macro = MACRO.matcher(start);
    if (macro.matches()) {
      int body = find(nodes, 0, node -> node.is("as")) + 1;
      return OWN_MACROS.contains(macro.group(2)) || isConstant(nodes.subList(body, nodes.size()));
    } else if (start.startsWith("attach ':memory:' as ")) {
      return true;
    } else if (start.startsWith("create index ") || start.startsWith("create unique index ")) {
      return clearsAll(nodes.subList(find(nodes, 0, node -> node.is("(")), nodes.size()));
    } else if (nodes.get(0).is("set")) {
      int assignment = find(nodes, 0, node -> node.is("=") || node.is("to"));
      return assignment < nodes.size() && clearsAll(nodes.subList(assignment + 1, nodes.size()));
    }
    return KNOWN_STATEMENT.matcher(start).matches()
        && !(nodes.get(0).is("create")
            && nodes.stream().anyMatch(ComparisonProof::mayGenerateConstant))
        && clearsAll(nodes);
  }

  /** A later query that groups by such a column groups by its constant. */
  private static boolean mayGenerateConstant(TokenTree columns) {
    List<TokenTree> nodes = columns.children();
    return IntStream.range(1, nodes.size())
        .filter(i -> nodes.get(i - 1).is("as") && nodes.get(i).is("("))
        .anyMatch(i -> !RowValues.areIn(nodes.subList(i, i + 1)));
  }

  /** Clears clauses and values, in which a comparison makes booleans unless it is in a filter. */
  private static boolean clearsAll(List<TokenTree> nodes) {
    if (ConstantKeys.mayBeIn(nodes)) {
      return false;
    }
    boolean joined = false;
    boolean inner = false;
    for (int i = 0; i < nodes.size(); i++) {
      TokenTree node = nodes.get(i);
      if (node.is("join")) {
        joined = true;
        inner = !at(nodes, i - 1).isAny(OTHER_JOINS) && !at(nodes, i - 2).isAny(OTHER_JOINS);
      } else if (node.is("using")) {
        inner = false;
      }
      boolean on = joined && node.is("on") && !at(nodes, i - 1).is("distinct");
      // WHERE comes first in an aggregate's FILTER, whose condition is a value.
      if (on || (i > 0 && node.isAny(FILTERS))) {
        int end = clauseEnd(nodes, i + 1);
        List<List<TokenTree>> terms = terms(nodes.subList(i + 1, end));
        if (!terms.stream().allMatch(ComparisonProof::clearsTerm)
            || (on && !inner && terms.stream().anyMatch(ComparisonProof::mayBeInequality))) {
          return false;
        }
        inner = false; // Another ON would belong to an earlier join.
        i = end - 1;
      } else if (!clearsValue(nodes, i)) {
        return false;
      }
    }
    return true;
  }

  private static boolean clearsTerm(List<TokenTree> term) {
    boolean selects =
        term.stream().filter(node -> node.isAny(COMPARISONS)).count() == 1
            && term.stream().noneMatch(node -> node.isAny(LOOSE_OPERATORS));
    for (int i = 0; i < term.size(); i++) {
      if (!(selects && term.get(i).isAny(COMPARISONS)) && !clearsValue(term, i)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a term could be an inequality between the two sides of a join. */
  private static boolean mayBeInequality(List<TokenTree> term) {
    boolean equality =
        term.stream().anyMatch(node -> node.is("="))
            && term.stream().noneMatch(node -> node.isAny(LOOSE_OPERATORS));
    return !equality && !isAgainstConstant(term);
  }

  private static boolean isAgainstConstant(List<TokenTree> term) {
    int operator =
        find(term, 0, node -> node.isAny(COMPARISONS) || node.is("like") || node.is("in"));
    return isConstant(term)
        || at(term, term.size() - 1).is("null")
        || (operator < term.size() && isConstant(term.subList(operator + 1, term.size())));
  }

  /** Clears one node, taking any comparison that it starts to make booleans. */
  private static boolean clearsValue(List<TokenTree> nodes, int i) {
    TokenTree node = nodes.get(i);
    TokenTree next = at(nodes, i + 1);
    if (node.is("case")) {
      return clearsCase(node.children());
    } else if (node.type() == TokenTree.Type.GROUP) {
      return clearsAll(node.children());
    } else if (node.is("between")) {
      int and = find(nodes, i, word -> word.is("and"));
      return isFrameBound(nodes.subList(i + 1, and))
          || (hasConstantAfter(nodes, i) && hasConstantAfter(nodes, and));
    } else if (node.isAny(COMPARISONS)) {
      return hasConstantAfter(nodes, i);
    } else if (node.is("in")) {
      TokenTree first = at(next.children(), 0);
      return first.is("select") || first.is("from") || hasConstantAfter(nodes, i);
    } else if (node.isName() && next.is("(") && node.text().equals("nullif")) {
      List<TokenTree> arguments = next.children();
      return hasConstantAfter(arguments, find(arguments, 0, comma -> comma.is(",")));
    } else if (node.isName() && next.is("(")) {
      return KNOWN_CALLS.contains(node.text())
          || OWN_MACROS.contains(node.text())
          || namesRelation(nodes, i);
    }
    return !node.isAny(UNKNOWN_SYNTAX);
  }

  /** Whether this can only start a window's frame, whose BETWEEN compares nothing. */
  private static boolean isFrameBound(List<TokenTree> bound) {
    int last = bound.size() - 1;
    if (last == 1 && bound.get(0).is("current")) {
      return bound.get(1).is("row");
    }
    // After an operator, PRECEDING would be a column.
    return last > 0
        && bound.get(last).isAny(DIRECTIONS)
        && bound.get(last - 1).type() != TokenTree.Type.SYMBOL
        && ((last == 1 && bound.get(0).is("unbounded")) || isConstant(bound.subList(0, last)));
  }

  private static boolean clearsCase(List<TokenTree> nodes) {
    boolean simple = !at(nodes, 0).is("when");
    for (int i = 0; simple && i < nodes.size(); i++) {
      if (nodes.get(i).is("when") && !hasConstantAfter(nodes, i)) {
        return false;
      }
    }
    return clearsAll(nodes);
  }

  private static boolean namesRelation(List<TokenTree> nodes, int name) {
    int before = name - 1;
    if (at(nodes, before).is("(")) {
      return !at(nodes, before - 1).is("on"); // DISTINCT ON (key) is followed by a value.
    }
    while (at(nodes, before).is(".")) {
      before -= 2;
    }
    return at(nodes, before).isAny(BEFORE_RELATION);
  }

  /** Whether an operator's right side is a constant, or nested: other loops compare those. */
  private static boolean hasConstantAfter(List<TokenTree> nodes, int operator) {
    int end = operator + 1;
    while (end < nodes.size() && !nodes.get(end).isAny(OPERAND_ENDS) && !startsClause(nodes, end)) {
      end++;
    }
    if (end == operator + 1) {
      return false;
    }
    List<TokenTree> operand = nodes.subList(operator + 1, end);
    List<TokenTree> braces =
        operand.get(0).is("map") ? operand.subList(1, operand.size()) : operand;
    return (braces.size() == 1 && braces.get(0).is("{")) || isConstant(operand);
  }
}
