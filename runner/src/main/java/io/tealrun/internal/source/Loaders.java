package io.tealrun.internal.source;

import io.tealrun.JdbcSource;
import io.tealrun.RestSource;
import io.tealrun.Source;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the loader for each kind of source. */
public final class Loaders {
  private Loaders() {}

  /** Checks the source and its parameters, without reaching it. */
  public static Loader of(Source source, Map<String, @Nullable Object> params) {
    return source instanceof JdbcSource database
        ? new JdbcLoader(database, params)
        : new RestLoader((RestSource) source, params);
  }
}
