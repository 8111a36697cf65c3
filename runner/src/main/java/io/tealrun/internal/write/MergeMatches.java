package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the rows of a table that match a merge's source, and whether each would change. One column
 * that differs is enough to tell, so in a large table the others are read only if some rows are
 * still in doubt.
 *
 * @param compared the columns in which a row may differ from its source row
 * @param carried the columns whose values are noted with each match
 */
record MergeMatches(
    RowChanges changes, List<Field> keys, List<Field> compared, List<Field> carried) {

  /** Each match's position, keys and carried columns, and {@link #DIFFERS}. */
  static final String TABLE = "tealrun__matches";

  static final String DIFFERS = "tealrun__differs";

  /** In a smaller table, comparing every column at once costs less than another statement. */
  private static final long LARGE_TABLE_BYTES = 20_000_000;

  /**
   * With both this small, a join costs less each time that it is needed than a table of it does.
   */
  private static final long TINY_TABLE_BYTES = 200_000;

  private static final long TINY_SOURCE_ROWS = 10_000;

  private static final int SAMPLE_ROWS = 4096;

  /** Bounds the pairs that a join on a part of the key makes of each row. */
  private static final int MAX_REPEATS = 8;

  /**
   * The matches, for a join with the source.
   *
   * @param relation has what {@link #TABLE} has, but for {@link #DIFFERS}
   * @param differs in that join, whether the row {@code t} would change, if there is one
   * @param sourceRows how many of the source's rows have a match, if {@link #TABLE} was filled
   */
  record Found(String relation, String differs, OptionalLong sourceRows) {}

  Found find(KeyRange range, long sourceRows) {
    String target = range.rowsOf(changes);
    if (sourceRows <= TINY_SOURCE_ROWS
        && DataFile.bytesIn(changes.files()) < TINY_TABLE_BYTES
        && !changes.writer().table().isRemote()) {
      return new Found(target, differences(compared), OptionalLong.empty());
    }
    return new Found(TABLE, DIFFERS, OptionalLong.of(fill(target)));
  }

  /** Fills {@link #TABLE}, and tells how many of the source's rows have a match. */
  private long fill(String target) {
    boolean isLarge = DataFile.bytesIn(changes.files()) >= LARGE_TABLE_BYTES;
    String join = isLarge ? joinedByOneKey(target).orElseGet(() -> joined(target)) : joined(target);
    List<Field> first = isLarge ? likelyToDiffer(target) : compared;
    run(
        "SELECT %s, %s AS %s, %s%s"
            .formatted(
                RowChanges.POSITION,
                differences(first),
                DIFFERS,
                Stream.concat(
                        keys.stream().map(key -> "s." + identifier(key.name())),
                        carried.stream().map(column -> "t." + identifier(column.name())))
                    .collect(joining(", ")),
                join),
        sql -> duckdb().defineTable(TABLE, sql));
    List<Field> rest = compared.stream().filter(column -> !first.contains(column)).toList();
    Matched matched =
        duckdb()
            .list(
                "SELECT count(*), coalesce(bool_and(differ), true) FROM (SELECT bool_and(%s) AS differ FROM %s GROUP BY %s)"
                    .formatted(DIFFERS, TABLE, EventSql.names("", keys)),
                row -> new Matched(row.getLong(1), row.getBoolean(2)))
            .get(0);
    if (!rest.isEmpty() && !matched.allDiffer()) {
      run(
          "SELECT " + RowChanges.POSITION + join + " WHERE " + differences(rest),
          sql ->
              duckdb()
                  .execute(
                      "UPDATE %s SET %s = true WHERE NOT %2$s AND (%s) IN (%s)"
                          .formatted(TABLE, DIFFERS, RowChanges.POSITION, sql)));
    }
    return matched.sourceRows();
  }

  private record Matched(long sourceRows, boolean allDiffer) {}

  /**
   * DuckDB's scan drops the rows that cannot match only for a join on a single column. So if one
   * nearly tells the source's rows apart, the others are hidden from the optimizer.
   */
  private Optional<String> joinedByOneKey(String target) {
    if (keys.size() == 1 || keys.stream().anyMatch(key -> key.type().isNested())) {
      return Optional.empty();
    }
    // No source key is NULL, and = would need the slower way around ComparisonFault.
    String sameKey =
        keys.stream()
            .map(key -> "t.%1$s IS NOT DISTINCT FROM s.%1$s".formatted(identifier(key.name())))
            .collect(joining(" AND "));
    return keys.stream()
        .filter(
            key ->
                !duckdb()
                    .hasRows(
                        "SELECT count(*) FROM %s GROUP BY %s HAVING count(*) > %s"
                            .formatted(MergeJoin.SOURCE, identifier(key.name()), MAX_REPEATS)))
        .findFirst()
        .map(
            key ->
                " FROM %s t JOIN %s s ON %s AND CASE WHEN %s THEN true END"
                    .formatted(target, MergeJoin.SOURCE, MergeJoin.sameKey(List.of(key)), sameKey));
  }

  /** Goes by the matches among the first rows. In a remote table those would cost every column. */
  private List<Field> likelyToDiffer(String target) {
    List<Field> cheap = compared.stream().filter(MergeMatches::isCheapToRead).toList();
    List<Field> guess = cheap.isEmpty() ? compared : cheap;
    if (compared.size() < 2 || changes.writer().table().isRemote()) {
      return guess;
    }
    for (List<Field> tried : Stream.of(guess, compared).distinct().toList()) {
      List<String> patterns = sample(target, tried);
      if (patterns.isEmpty()) {
        return guess;
      } else if (patterns.stream().allMatch(pattern -> pattern.contains("1"))) {
        return covering(tried, patterns);
      }
    }
    return compared;
  }

  /**
   * How the matches among the first rows differ: a digit for each column, which is 1 if that does.
   */
  private List<String> sample(String target, List<Field> columns) {
    String query =
        columns.stream()
            .map(column -> differences(List.of(column)) + "::INT")
            .collect(
                joining(
                    ", ",
                    "SELECT DISTINCT concat(",
                    ")" + joined("(FROM %s LIMIT %s)".formatted(target, SAMPLE_ROWS))));
    return changes.writer().session().followUp(changes.writer().sql(query), duckdb()::strings);
  }

  /** Few columns, of which one differs in each pattern. */
  private static List<Field> covering(List<Field> columns, List<String> patterns) {
    List<Field> chosen = new ArrayList<>();
    List<String> untold = new ArrayList<>(patterns);
    while (!untold.isEmpty()) {
      int best =
          IntStream.range(0, columns.size())
              .boxed()
              .max(
                  Comparator.<Integer>comparingLong(
                          i -> untold.stream().filter(pattern -> pattern.charAt(i) == '1').count())
                      .thenComparing(i -> isCheapToRead(columns.get(i))))
              .orElseThrow();
      chosen.add(columns.get(best));
      untold.removeIf(pattern -> pattern.charAt(best) == '1');
    }
    return chosen;
  }

  private static boolean isCheapToRead(Field column) {
    return !column.type().isNested()
        && column.type() != Primitive.STRING
        && column.type() != Primitive.BINARY;
  }

  private String joined(String target) {
    return " FROM %s t JOIN %s s ON %s"
        .formatted(target, MergeJoin.SOURCE, MergeJoin.sameKey(keys));
  }

  private static String differences(List<Field> columns) {
    return Differences.in(
        columns,
        column -> "CAST(t." + identifier(column.name()) + " AS " + column.type().sql() + ")",
        column -> "s." + identifier(column.name()));
  }

  private void run(String query, Consumer<String> action) {
    RowWriter writer = changes.writer();
    writer
        .session()
        .followUp(
            writer.sql(query),
            sql -> {
              action.accept(sql);
              return sql;
            });
  }

  private Session duckdb() {
    return changes.writer().session().duckdb();
  }
}
