package io.tealrun.internal.connectors;

import io.tealrun.JdbcSource;
import io.tealrun.RestSource;
import io.tealrun.Source;
import io.tealrun.TealrunException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the loader for each kind of source. */
public final class Loaders {
  private Loaders() {}

  /** Checks the source and its parameters, without reaching it. */
  public static Loader of(Source source, Map<String, @Nullable Object> params) {
    if (source instanceof JdbcSource database) {
      return new JdbcLoader(database, params);
    }
    if (source instanceof RestSource rest) {
      return new RestLoader(rest, params);
    }
    throw new TealrunException(
        source.getClass().getName() + " is not a source that tealrun knows.");
  }
}
