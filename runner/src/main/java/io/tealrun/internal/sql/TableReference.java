package io.tealrun.internal.sql;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A place where a statement reads a table, by its name or through {@code delta_scan}.
 *
 * @param name its dotted name; empty for {@code delta_scan}
 * @param path the SQL that gives the folder for {@code delta_scan}
 * @param start where the name or the call starts in the statement's text
 */
public record TableReference(
    List<String> name,
    boolean aliased,
    Optional<String> path,
    Optional<AsOf> asOf,
    int start,
    int end) {
  /** A lakehouse schema of one of these names would be taken for DuckDB's own. */
  private static final Set<String> RESERVED = Set.of("main", "temp", "memory", "system");

  /** Whether DuckDB would not find a lakehouse table under this spelling. */
  public boolean needsRewriting() {
    return asOf.isPresent()
        || name.size() > 2
        || (name.size() == 2 && RESERVED.contains(name.get(0).toLowerCase(Locale.ROOT)));
  }

  /**
   * The version wanted.
   *
   * @param start where its {@code AT} clause starts; equal to {@code end} if it has none
   */
  public record AsOf(Unit unit, String expression, int start, int end) {}

  /** How a version is chosen. */
  public enum Unit {
    VERSION,
    TIMESTAMP
  }
}
