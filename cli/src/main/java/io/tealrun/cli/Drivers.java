package io.tealrun.cli;

import io.tealrun.InvalidPipelineException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A folder of JDBC drivers, which tasks find through the context class loader. */
final class Drivers {
  private Drivers() {}

  /** Adds the folder's jars for this thread and those that it starts. */
  static void addFrom(Path folder) {
    List<URL> jars = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
      for (Path file : files) {
        jars.add(file.toUri().toURL());
      }
    } catch (IOException e) {
      throw new InvalidPipelineException(
          "Cannot read the drivers folder " + folder + ". Name a folder of jar files.", e);
    }
    jars.sort(Comparator.comparing(URL::toString));
    Thread thread = Thread.currentThread();
    thread.setContextClassLoader(
        new URLClassLoader(jars.toArray(URL[]::new), thread.getContextClassLoader()));
  }
}
