package io.tealrun.internal.util;

import io.tealrun.InvalidPipelineException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Finds what modules on the class path add to tealrun. */
public final class Services {
  private static final Map<Class<?>, Object> REQUIRED = new ConcurrentHashMap<>();

  private Services() {}

  /** By package, so that their order does not depend on that of the class path. */
  public static <T> List<T> load(Class<T> service) {
    return ServiceLoader.load(service, service.getClassLoader()).stream()
        .sorted(Comparator.comparing(provider -> provider.type().getPackageName()))
        .map(ServiceLoader.Provider::get)
        .toList();
  }

  /**
   * The service that an optional module provides. All callers share one instance.
   *
   * @param purpose what the user has asked for, as the subject of a sentence
   */
  public static <T> T require(Class<T> service, String artifact, String purpose) {
    return service.cast(
        REQUIRED.computeIfAbsent(
            service,
            unused ->
                load(service).stream()
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new InvalidPipelineException(
                                "%s needs the module io.tealrun:%s. Add it to the application's dependencies."
                                    .formatted(purpose, artifact)))));
  }
}
