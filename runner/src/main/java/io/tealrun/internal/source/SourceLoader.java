package io.tealrun.internal.source;

import io.tealrun.JdbcSource;
import io.tealrun.RestSource;
import io.tealrun.Source;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The loader of a {@link Source}, which plans can describe and resumed runs can compare. */
public interface SourceLoader extends Loader {
  /** The table that a source's rows go to, and how. */
  record Target(TableName table, WriteOptions options) {}

  /**
   * Checks the source and its parameters, without reaching it.
   *
   * @param target whose types fill in for what the source leaves open
   */
  static SourceLoader of(
      Source source, Map<String, @Nullable Object> params, @Nullable Target target) {
    return source instanceof JdbcSource database
        ? new JdbcLoader(database, params)
        : new RestLoader((RestSource) source, params, target);
  }

  /** As the pipeline file calls it. */
  String kind();

  /** What it fetches, free of secrets. */
  String description();

  /** All that decides what it fetches, free of secrets. A resumed run compares this. */
  String definition();

  /** The SQL that it runs on the lakehouse. */
  default List<Statement> lakehouseSql() {
    return List.of();
  }

  /** What the task's result should say about the last load. */
  default Optional<String> notice() {
    return Optional.empty();
  }
}
