package io.tealrun;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Which tables each statement of a script reads and writes, by DuckDB's parser. Immutable.
 *
 * <p>Tables are named in lower case, as {@code schema.table}, or as {@code table} in the schema
 * {@code dbo}.
 */
public record Lineage(List<Entry> statements) {
  /**
   * A statement of a script, or a task of a pipeline.
   *
   * @param sources the tables that it reads, also through views, macros and temporary tables;
   *     sorted
   * @param target the table that it makes, changes or drops; never a view or a temporary table
   * @param unknown why it may read or change more than that, if so
   */
  public record Entry(
      String sql, List<String> sources, Optional<String> target, Optional<String> unknown) {
    public Entry {
      sources = sources.stream().map(Lineage::shortName).sorted().toList();
      target = target.map(Lineage::shortName);
    }
  }

  public Lineage {
    statements = List.copyOf(statements);
  }

  /** Reads a script. Needs no lakehouse and no data, and runs none of it. */
  public static Lineage of(String script) {
    return Runner.get().lineage(script);
  }

  /** The lineage of a pipeline, with an entry for each task. */
  public static Lineage of(Plan plan) {
    return new Lineage(
        plan.tasks().stream()
            .map(
                task ->
                    new Entry(
                        String.join(";\n", task.sql()), task.reads(), task.table(), task.barrier()))
            .toList());
  }

  /** The statements whose target is this table, in order. */
  public List<Entry> producing(String table) {
    Optional<String> wanted = Optional.of(shortName(table));
    return statements.stream().filter(statement -> statement.target().equals(wanted)).toList();
  }

  /**
   * Sets of tables that can be built at the same time, each once the sets before it are. A table
   * that is read and then written again appears again.
   */
  public List<Set<String>> stages() {
    return TableStages.of(statements);
  }

  private static String shortName(String table) {
    String name = table.toLowerCase(Locale.ROOT);
    return name.startsWith("dbo.") && name.lastIndexOf('.') == "dbo".length()
        ? name.substring("dbo.".length())
        : name;
  }
}
