package io.tealrun.internal.tasks;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.InvalidPipelineException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Gives an application's resources as paths, from which the files beside them can be reached. */
public final class ClassPathFiles {
  /** They stay open, as the class loader's own do. */
  private static final Map<URI, FileSystem> JARS = new HashMap<>();

  private ClassPathFiles() {}

  static ClassLoader loader() {
    return requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), ApplicationClassPath.loader());
  }

  static String missing(String name) {
    return "There is no %s on the class path. In a Maven project it belongs at src/main/resources/%1$s."
        .formatted(name);
  }

  public static Path find(String resource) {
    String name = resource.replaceFirst("^(classpath:)?/*", "");
    URL url = loader().getResource(name);
    if (url == null) {
      throw new InvalidPipelineException(missing(name));
    }
    try {
      return toPath(url.toURI());
    } catch (IOException
        | URISyntaxException
        | FileSystemNotFoundException
        | IllegalArgumentException e) {
      throw new InvalidPipelineException("Cannot read " + url + ": " + e, e);
    }
  }

  /** The URL of an entry may lead through several jars, with {@code !/} after each. */
  private static synchronized Path toPath(URI uri) throws IOException {
    String rest = uri.getRawSchemeSpecificPart();
    int cut = rest.lastIndexOf("!/");
    if (!"jar".equals(uri.getScheme()) || cut < 0) {
      return Path.of(uri);
    }
    String outer = rest.substring(0, cut);
    URI address = URI.create(outer.contains("!/") ? "jar:" + outer : outer);
    String entry = URI.create(rest.substring(cut + 1)).getPath().substring(1);
    Path jar = toPath(address);
    if (Files.isDirectory(jar)) {
      return jar.resolve(entry);
    }
    FileSystem opened = JARS.get(address);
    if (opened == null) {
      opened = FileSystems.newFileSystem(jar);
      JARS.put(address, opened);
    }
    return opened.getPath("/", entry);
  }
}
