package io.tealrun.internal.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * An UPDATE, DELETE, TRUNCATE or MERGE, taken apart. Each part is SQL as the user wrote it.
 *
 * @param with the CTEs before it, or the empty string
 * @param alias what its expressions call the target
 * @param source what follows FROM or USING
 * @param condition its WHERE clause or, in a MERGE, its ON or USING clause, with that keyword
 * @param clauses what it does to rows; only a MERGE has several
 */
public record RowStatement(
    ParsedStatement parsed,
    String with,
    String alias,
    Optional<String> source,
    String condition,
    List<Clause> clauses,
    Optional<String> returning) {

  /** Which rows a clause is for. Outside a MERGE, that is those which meet the condition. */
  public enum Match {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  /** What a clause does with a row. */
  public enum Action {
    UPDATE,
    DELETE,
    INSERT,
    NOTHING,
    ERROR
  }

  /** Where a clause gets its values. */
  public sealed interface Values {}

  /** The source's own columns. */
  public record SourceColumns(boolean byName) implements Values {}

  /**
   * Expressions, among which may be {@link #DEFAULT}. An error's only one is its message.
   *
   * @param columns those that they go to; empty for the table's first ones
   */
  public record Expressions(List<String> columns, List<String> sql) implements Values {
    public static final String DEFAULT = "DEFAULT";
    static final Expressions NONE = new Expressions(List.of(), List.of());
  }

  /** A WHEN clause, or what stands for one. */
  public record Clause(Match match, Optional<String> condition, Action action, Values values) {}

  /** Whether a statement is of one of these four kinds. */
  public static boolean isOne(ParsedStatement statement) {
    return statement instanceof ParsedStatement.Update
        || statement instanceof ParsedStatement.Delete
        || statement instanceof ParsedStatement.Truncate
        || statement instanceof ParsedStatement.Merge;
  }

  /** The statement with another table as its target, which its expressions still call as before. */
  public static Statement retargeted(Statement statement, String table) {
    return new RowStatementReader(statement).retargeted(table);
  }

  /** Takes apart a statement whose syntax DuckDB has accepted. */
  public static RowStatement of(Statement statement) {
    return new RowStatementReader(statement).read();
  }

  public boolean isMerge() {
    return parsed instanceof ParsedStatement.Merge;
  }

  /** Whether it may update or delete a row. */
  public boolean removesRows() {
    return clauses.stream()
        .anyMatch(clause -> clause.action() == Action.UPDATE || clause.action() == Action.DELETE);
  }

  /** Whether it is a TRUNCATE, or a DELETE that needs nothing of a row but to test it. */
  public boolean removesOnlyByCondition() {
    return !isMerge()
        && clauses.get(0).action() == Action.DELETE
        && source.isEmpty()
        && returning.isEmpty();
  }

  /** Whether it is a MERGE whose kinds of match could disagree, as each evaluates ON for itself. */
  public boolean matchesByChance() {
    List<Token> tokens = parsed.statement().withText(condition).tokens();
    return clauses.stream().map(Clause::match).distinct().count() > 1
        && IntStream.range(0, tokens.size())
            .anyMatch(
                i ->
                    tokens
                            .get(i)
                            .isAny(
                                "random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid", "nextval")
                        && Token.at(tokens, i + 1).is("("));
  }

  /** A query that may use its CTEs, at its place in the file. */
  public Statement query(String text) {
    return parsed.statement().withText(with + text);
  }
}
