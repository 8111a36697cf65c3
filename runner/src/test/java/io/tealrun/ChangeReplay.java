package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Replays a table's changes over an earlier version, in Java and with rows as text, so that it
 * shares no comparison with what it tests. It needs only the public API.
 */
final class ChangeReplay {
  private static final String CHANGES =
      """
      SELECT _commit_version, _change_type,
        struct_pack(*COLUMNS(* EXCLUDE (_change_type, _commit_version, _commit_timestamp)))::VARCHAR
      FROM table_changes('%s', %s)
      """;

  record Change(long version, String type, String row) {
    boolean gained() {
      return type.equals("insert") || type.equals("update_postimage");
    }
  }

  private final Tealrun con;
  private final String table;
  private final long base;
  private final Map<Long, List<Change>> byVersion = new TreeMap<>();

  /** Reads the changes after version {@code base}, which is -1 for all of them. */
  ChangeReplay(Tealrun con, String table, long base) {
    this.con = con;
    this.table = table;
    this.base = base;
    con.sql("FROM (" + CHANGES.formatted(table, base + 1) + ") c(version, type, \"row\")")
        .list(Change.class)
        .forEach(
            change ->
                byVersion.computeIfAbsent(change.version, unused -> new ArrayList<>()).add(change));
  }

  /** Each version loses only rows that were there, and the last has the table's. */
  ChangeReplay assertGivesLatest() {
    List<String> rows =
        new ArrayList<>(base < 0 ? List.of() : rowsOf(table + " VERSION AS OF " + base));
    for (long version : byVersion.keySet()) {
      for (String row : rows(version, false)) {
        assertThat(rows.remove(row))
            .as("version %s loses %s, which was there", version, row)
            .isTrue();
      }
      rows.addAll(rows(version, true));
    }
    assertThat(rows).containsExactlyInAnyOrderElementsOf(rowsOf(table));
    return this;
  }

  /** No version both loses and gains a row. */
  void assertNothingCarriedOver() {
    for (long version : byVersion.keySet()) {
      assertThat(rows(version, true).stream().filter(rows(version, false)::contains))
          .as("rows carried over by version %s", version)
          .isEmpty();
    }
  }

  /** No more rows changed than this, counting an update once. */
  void assertAtMost(long affected) {
    assertThat(
            byVersion.values().stream()
                .flatMap(List::stream)
                .filter(change -> !change.type.equals("update_preimage"))
                .count())
        .isLessThanOrEqualTo(affected);
  }

  private List<String> rows(long version, boolean gained) {
    return byVersion.getOrDefault(version, List.of()).stream()
        .filter(change -> change.gained() == gained)
        .map(Change::row)
        .toList();
  }

  private List<String> rowsOf(String source) {
    return con.sql("SELECT struct_pack(*COLUMNS(*))::VARCHAR FROM " + source).list(String.class);
  }
}
