package io.tealrun.internal.scan;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.internal.delta.ColumnPath;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import io.tealrun.internal.sql.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns a scan's filters on rows into a condition on files, which is false only for a file where no
 * row can pass. DuckDB prints filters fully bracketed. Whatever is not recognised keeps the file.
 */
final class SkippingPredicate {
  static final String ALWAYS = "true";

  private static final Pattern NOT_A_FUNCTION = Pattern.compile("(?i)AND|OR|NOT|IN|CAST");
  private static final Pattern EXACT_NUMBER =
      Pattern.compile("(TINY|SMALL|BIG|HUGE)INT|INTEGER|DECIMAL\\(.*");
  private static final Pattern LITERAL =
      Pattern.compile("(?s)(-?\\d[\\d.e+-]*)|'((?:[^']++|'')*+)'(?:::[A-Z ]+)?");

  private static final Pattern NEVER_NULL =
      Pattern.compile(
          "(?s)[(),<>=!:]|'.*'|\\d[\\d.e+-]*|AND|OR|NOT|IN|BETWEEN|CAST|AS|DATE|TIMESTAMP|WITH|TIME|ZONE|DECIMAL|BIGINT|INTEGER");
  private static final Map<String, String> OPPOSITES =
      Map.of("IN", "!=", "=", "!=", "!=", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");
  private static final Set<DeltaType> UNORDERED = Set.of(Primitive.VARIANT, Primitive.BINARY);

  /** A leaf, perhaps cast to a type that keeps its order. */
  private record Operand(ColumnPath leaf, String type) {}

  private final StatisticsTable facts;
  private String text = "";
  private boolean mayBeVolatile;

  SkippingPredicate(StatisticsTable facts) {
    this.facts = facts;
  }

  String of(ScanProbe.Filters filters) {
    List<String> all = new ArrayList<>(eachLine(filters.pushed()));
    mayBeVolatile = true;
    all.addAll(eachLine(filters.above()));
    return and(all);
  }

  private List<String> eachLine(String filters) {
    text = filters;
    List<String> conditions = new ArrayList<>();
    List<Token> line = new ArrayList<>();
    for (Token token : Tokenizer.tokenize("plan", filters + "\n")) {
      if (token.significant()) {
        line.add(token);
      } else if (token.text().contains("\n") && !line.isEmpty()) {
        // The plan drops empty lines, even from inside a string.
        conditions.add(sql(line).contains("\n") ? ALWAYS : condition(line, /* negated= */ false));
        line = new ArrayList<>();
      }
    }
    return conditions;
  }

  /** If {@code negated}, the rows that pass are those for which the filter is false. */
  private String condition(List<Token> filter, boolean negated) {
    List<Token> tokens =
        unbracketed(
            new TokenCursor(filter).at("optional", ":")
                ? filter.subList(2, filter.size())
                : filter);
    if (tokens.size() < filter.size()) {
      return condition(tokens, negated);
    } else if (readsPartitionsOnly(tokens)) {
      tokens.forEach(token -> ScanProbe.columnPosition(token).ifPresent(facts::addPartition));
      return "((" + sql(tokens) + (negated ? ") IS FALSE)" : ") IS TRUE)");
    }
    for (String connective : List.of("OR", "AND")) {
      List<List<Token>> terms = split(tokens, connective);
      if (terms.size() > 1 && split(tokens, "BETWEEN").size() == 1) {
        List<String> conditions = terms.stream().map(term -> condition(term, negated)).toList();
        return connective.equals("OR") == negated ? and(conditions) : or(conditions);
      }
    }
    var whole = new TokenCursor(tokens);
    if (whole.accept("NOT")) {
      return condition(tokens.subList(1, tokens.size()), !negated);
    } else if (!negated
        && whole.at("(")
        && whole.skip().is(")")
        && whole.accept("IS", "NULL")
        && whole.atEnd()) {
      return mayBeNull(new TokenCursor(tokens.subList(0, tokens.size() - 2)));
    }
    var in = new TokenCursor(tokens);
    return operand(in)
        .map(operand -> test(operand, tokens.subList(in.position(), tokens.size()), negated))
        .orElse(ALWAYS);
  }

  /** Such a filter is exact for a whole file, whatever its form. Floats do not print exactly. */
  private boolean readsPartitionsOnly(List<Token> tokens) {
    int[] columns =
        tokens.stream().flatMapToInt(token -> ScanProbe.columnPosition(token).stream()).toArray();
    boolean calls =
        IntStream.range(1, tokens.size())
            .anyMatch(
                i ->
                    tokens.get(i).is("(")
                        && tokens.get(i - 1).isName()
                        && !NOT_A_FUNCTION.matcher(tokens.get(i - 1).text()).matches());
    return columns.length > 0
        && !(mayBeVolatile && calls)
        && tokens.stream()
            .noneMatch(
                token ->
                    token.is("Filter")
                        || token.is("optional")
                        || token.is("FLOAT")
                        || token.is("DOUBLE"))
        && Arrays.stream(columns)
            .allMatch(
                column ->
                    facts.isPartition(column)
                        && facts.column(column).type() != Primitive.FLOAT
                        && facts.column(column).type() != Primitive.DOUBLE);
  }

  /** Comparisons of columns with constants are NULL only where one of those columns is. */
  private String mayBeNull(TokenCursor in) {
    List<String> any = new ArrayList<>();
    while (!in.atEnd()) {
      OptionalInt position = ScanProbe.columnPosition(in.peek());
      if (position.isPresent() && facts.isPartition(position.getAsInt())) {
        facts.addPartition(position.getAsInt());
        any.add("(" + in.next().text() + " IS NULL)");
      } else if (position.isPresent()) {
        ColumnPath leaf = leaf(in).orElse(null);
        if (leaf == null) {
          return ALWAYS;
        }
        any.add("(" + facts.nulls(leaf) + " > 0)");
      } else if (!in.accept("IS", "NULL")
          && !in.accept("IS", "NOT", "NULL")
          && !NEVER_NULL.matcher(in.next().text()).matches()) {
        return ALWAYS;
      }
    }
    return any.isEmpty() ? ALWAYS : or(any);
  }

  private Optional<Operand> operand(TokenCursor in) {
    if (!in.accept("CAST", "(")) {
      return leaf(in).map(leaf -> new Operand(leaf, leaf.type().sql()));
    }
    ColumnPath leaf = leaf(in).orElse(null);
    if (leaf == null || !in.accept("AS")) {
      return Optional.empty();
    }
    List<Token> type = new ArrayList<>();
    while (!in.accept(")")) {
      type.add(in.peek());
      type.add(in.skip());
    }
    return keepsOrder(leaf.type(), sql(type))
        ? Optional.of(new Operand(leaf, sql(type)))
        : Optional.empty();
  }

  private static boolean keepsOrder(DeltaType from, String to) {
    return (EXACT_NUMBER.matcher(from.sql()).matches() && EXACT_NUMBER.matcher(to).matches())
        || (from == Primitive.DATE && to.startsWith("TIMESTAMP"))
        || (from == Primitive.TIMESTAMP_NTZ && to.equals("DATE"));
  }

  private Optional<ColumnPath> leaf(TokenCursor in) {
    return column(in)
        .filter(found -> !found.type().isNested() && !UNORDERED.contains(found.type()));
  }

  /** A struct's field is printed either as {@code s.x} or as a call. */
  private Optional<ColumnPath> column(TokenCursor in) {
    if (in.accept("struct_extract", "(")) {
      Optional<ColumnPath> parent = column(in);
      if (parent.isEmpty() || !in.accept(",")) {
        return Optional.empty();
      }
      Optional<ColumnPath> field = parent.get().child(in.next().unquoted());
      return field.isPresent() && in.accept(")") ? field : Optional.empty();
    }
    OptionalInt position = in.atEnd() ? OptionalInt.empty() : ScanProbe.columnPosition(in.peek());
    if (position.isEmpty() || facts.isPartition(position.getAsInt())) {
      return Optional.empty();
    }
    Optional<ColumnPath> found = Optional.of(ColumnPath.of(facts.column(position.getAsInt())));
    for (String name : in.dottedName().stream().skip(1).toList()) {
      found = found.flatMap(parent -> parent.child(name));
    }
    return found;
  }

  private String test(Operand operand, List<Token> rest, boolean negated) {
    if (rest.isEmpty()) {
      return ALWAYS;
    } else if (sql(rest).equals(negated ? "IS NOT NULL" : "IS NULL")) {
      return "(" + facts.nulls(operand.leaf()) + " > 0)";
    }
    String bounds = ALWAYS;
    if (!sql(rest).equals(negated ? "IS NULL" : "IS NOT NULL")) {
      bounds = compare(operand, rest, negated);
      if (bounds.equals(ALWAYS)) {
        return ALWAYS;
      }
    }
    return and(List.of("(" + facts.nulls(operand.leaf()) + " < " + facts.rows() + ")", bounds));
  }

  private String compare(Operand operand, List<Token> rest, boolean negated) {
    int operatorLength = rest.size() > 1 && rest.get(1).is("=") ? 2 : 1;
    String written = sql(rest.subList(0, operatorLength));
    String opposite = OPPOSITES.get(written);
    if (opposite == null) {
      return ALWAYS;
    }
    String operator = negated ? opposite : written;
    List<Token> right = rest.subList(operatorLength, rest.size());
    List<List<Token>> values =
        written.equals("IN") ? split(unbracketed(right), ",") : List.of(right);
    String min = "TRY_CAST(" + facts.min(operand.leaf()) + " AS " + operand.type() + ")";
    String max = "TRY_CAST(" + facts.max(operand.leaf()) + " AS " + operand.type() + ")";
    List<String> any = new ArrayList<>();
    for (List<Token> value : values) {
      Matcher literal = LITERAL.matcher(value.isEmpty() ? "" : sql(value));
      if (!literal.matches()) {
        return ALWAYS;
      }
      // DuckDB has given the constant the operand's type, so its text casts back exactly.
      String spelling = requireNonNullElse(literal.group(1), literal.group(2));
      String constant = "TRY_CAST('" + spelling + "' AS " + operand.type() + ")";
      any.add(
          switch (operator) {
            case "<", "<=" -> "(" + min + " " + operator + " " + constant + ")";
            case ">", ">=" -> "(" + max + " " + operator + " " + constant + ")";
            case "!=" -> "(NOT (%s >= %s AND %s <= %2$s))".formatted(min, constant, max);
            default -> "(" + constant + " BETWEEN " + min + " AND " + max + ")";
          });
    }
    return negated ? and(any) : or(any);
  }

  private static List<Token> unbracketed(List<Token> tokens) {
    var in = new TokenCursor(tokens);
    if (!in.at("(")) {
      return tokens;
    }
    in.skip();
    return in.atEnd() ? tokens.subList(1, tokens.size() - 1) : tokens;
  }

  private static List<List<Token>> split(List<Token> tokens, String separator) {
    List<List<Token>> parts = new ArrayList<>();
    var in = new TokenCursor(tokens);
    int start = 0;
    while (in.skipPast(separator)) {
      parts.add(tokens.subList(start, in.position() - 1));
      start = in.position();
    }
    parts.add(tokens.subList(start, tokens.size()));
    return parts;
  }

  private String sql(List<Token> tokens) {
    return text.substring(tokens.get(0).offset(), tokens.get(tokens.size() - 1).end());
  }

  private static String and(List<String> conditions) {
    List<String> telling =
        conditions.stream().filter(condition -> !condition.equals(ALWAYS)).toList();
    return telling.isEmpty() ? ALWAYS : "(" + String.join(" AND ", telling) + ")";
  }

  private static String or(List<String> conditions) {
    return conditions.contains(ALWAYS) ? ALWAYS : "(" + String.join(" OR ", conditions) + ")";
  }
}
