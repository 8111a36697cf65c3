package io.tealrun;

import io.tealrun.spi.TealrunProvider;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the implementation of this package, which is the jar {@code tealrun-runner}. */
final class Runner {
  private static volatile @Nullable TealrunProvider found;

  private Runner() {}

  static TealrunProvider get() {
    TealrunProvider provider = found;
    if (provider == null) {
      // Not the context class loader, which is whatever the calling thread happens to have.
      provider =
          ServiceLoader.load(TealrunProvider.class, Runner.class.getClassLoader())
              .findFirst()
              .orElseThrow(
                  () ->
                      new TealrunException(
                          "Only tealrun's API is on the class path. Add the dependency io.tealrun:tealrun-runner, and keep its META-INF/services if you merge jars."));
      found = provider;
    }
    return provider;
  }
}
