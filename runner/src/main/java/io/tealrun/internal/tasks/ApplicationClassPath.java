package io.tealrun.internal.tasks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tealrun.JavaTask;
import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that a Java task can see: those of the application that runs it. */
final class ApplicationClassPath {
  private ApplicationClassPath() {}

  /** The thread's context class loader if it shares our SDK, or else our own. */
  static ClassLoader loader() {
    ClassLoader own = requireNonNull(ApplicationClassPath.class.getClassLoader());
    ClassLoader context = requireNonNullElse(Thread.currentThread().getContextClassLoader(), own);
    try {
      return context.loadClass(JavaTask.class.getName()).equals(JavaTask.class) ? context : own;
    } catch (ClassNotFoundException unrelated) {
      return own;
    }
  }

  /** Jars and folders, parents' first. The compiler follows a manifest's Class-Path itself. */
  static Set<Path> of(ClassLoader loader) {
    Set<Path> paths = new LinkedHashSet<>();
    for (String property :
        isIsolated(loader) ? List.<String>of() : List.of("java.class.path", "jdk.module.path")) {
      Pattern.compile(File.pathSeparator)
          .splitAsStream(System.getProperty(property, ""))
          .filter(entry -> !entry.isEmpty())
          .forEach(entry -> paths.add(Path.of(entry)));
    }
    addUrls(loader, paths);
    CodeSource sdk = JavaTask.class.getProtectionDomain().getCodeSource();
    if (sdk != null && sdk.getLocation() != null) {
      add(sdk.getLocation(), paths);
    }
    return paths;
  }

  /** Whether it is a loader of jars that keeps out the host's, as the one in Fabric is. */
  private static boolean isIsolated(ClassLoader loader) {
    return Stream.iterate(loader, Objects::nonNull, ClassLoader::getParent)
        .takeWhile(link -> !link.equals(ClassLoader.getPlatformClassLoader()))
        .allMatch(URLClassLoader.class::isInstance);
  }

  private static void addUrls(@Nullable ClassLoader loader, Set<Path> paths) {
    if (loader != null) {
      addUrls(loader.getParent(), paths);
    }
    if (loader instanceof URLClassLoader urls) {
      Arrays.stream(urls.getURLs()).forEach(url -> add(url, paths));
    }
  }

  private static void add(URL url, Set<Path> paths) {
    if (url.getProtocol().equals("file")) {
      try {
        paths.add(Path.of(url.toURI()));
      } catch (URISyntaxException | IllegalArgumentException unescaped) {
        paths.add(new File(url.getPath()).toPath());
      }
    }
  }
}
