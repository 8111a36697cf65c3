package io.tealrun.internal.run;

import io.tealrun.internal.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The queries whose results were handed out and have not been used. Threads may share it. */
public final class UnusedQueries {
  private final Set<Statement> queries = new LinkedHashSet<>();

  synchronized void add(Statement query) {
    queries.add(query);
  }

  synchronized void remove(Statement query) {
    queries.remove(query);
  }

  /** In the order in which they were made. */
  public synchronized List<Statement> list() {
    return List.copyOf(queries);
  }
}
