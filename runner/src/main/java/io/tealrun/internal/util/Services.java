package io.tealrun.internal.util;

import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** Finds what modules on the class path add to tealrun. */
public final class Services {
  private Services() {}

  /** By package, so that their order does not depend on that of the class path. */
  public static <T> List<T> load(Class<T> service) {
    return ServiceLoader.load(service, service.getClassLoader()).stream()
        .sorted(Comparator.comparing(provider -> provider.type().getPackageName()))
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
