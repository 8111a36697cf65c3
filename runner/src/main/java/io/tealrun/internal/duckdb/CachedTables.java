package io.tealrun.internal.duckdb;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Tables that never change and are costly to make, kept for later sessions in a database that no
 * listing shows. A table stays while any session uses it. Threads may share this.
 */
public final class CachedTables {
  static final String DATABASE = "tealrun__cache";

  private static final long MAX_IDLE_ROWS = 2_000_000;
  private static final int MAX_IDLE_TABLES = 32;

  /** Makes a table. */
  public interface Maker {
    /** Creates the table with this name, and tells how many rows it has. */
    long create(String name);
  }

  private static final class Table {
    final Object key;
    final String name;
    final long rows;
    int users = 1;

    Table(Object key, String name, long rows) {
      this.key = key;
      this.name = name;
      this.rows = rows;
    }
  }

  private final Consumer<String> execute;
  private final AtomicLong ids = new AtomicLong();

  /** The most recently used comes first. */
  private final Deque<Table> tables = new ArrayDeque<>();

  CachedTables(Consumer<String> execute) {
    this.execute = execute;
  }

  /** The name of the table for a key, which is there until the session closes. */
  String use(Session session, Object key, Maker maker) {
    Table table = find(key).orElseGet(() -> make(session, key, maker));
    session.atClose(() -> release(table));
    return table.name;
  }

  private synchronized Optional<Table> find(Object key) {
    Optional<Table> found = tables.stream().filter(table -> table.key.equals(key)).findFirst();
    found.ifPresent(
        table -> {
          table.users++;
          tables.remove(table);
          tables.addFirst(table);
        });
    return found;
  }

  private Table make(Session session, Object key, Maker maker) {
    session.defineForAll("ATTACH ':memory:' AS " + DATABASE + " (HIDDEN true)");
    String name = DATABASE + ".main.tealrun__cached_" + ids.incrementAndGet();
    try {
      var table = new Table(key, name, maker.create(name));
      synchronized (this) {
        tables.addFirst(table);
      }
      return table;
    } catch (RuntimeException e) {
      drop(name);
      throw e;
    }
  }

  private synchronized void release(Table released) {
    released.users--;
    List<Table> surplus = new ArrayList<>();
    long rows = 0;
    int kept = 0;
    for (Table table : tables) {
      if (table.users > 0) {
        continue;
      }
      if (kept < MAX_IDLE_TABLES && rows + table.rows <= MAX_IDLE_ROWS) {
        kept++;
        rows += table.rows;
      } else {
        surplus.add(table);
      }
    }
    tables.removeAll(surplus);
    surplus.forEach(table -> drop(table.name));
  }

  /** The session that is closing may have committed, so this must not fail it. */
  private void drop(String name) {
    try {
      execute.accept("DROP TABLE IF EXISTS " + name);
    } catch (DuckException e) {
      LoggerFactory.getLogger(CachedTables.class).warn("Cannot drop {}", name, e);
    }
  }
}
