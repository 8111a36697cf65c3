package io.tealrun.internal.tasks;

import io.tealrun.TealrunException;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.io.InputStream;

/** Task files among an application's resources. */
record ClassPathTaskFolder(String folder, ClassLoader loader) implements TaskFolder {
  @Override
  public TaskFile read(String fileName) {
    String name = (folder + "/" + fileName).replaceAll("^/+|/+(?=/)", "");
    try (InputStream in = loader.getResourceAsStream(name)) {
      if (in == null) {
        throw new TealrunException(ClassPathFiles.missing(name));
      }
      return TaskFile.read(fileName, CLASS_PATH + name, in);
    } catch (IOException e) {
      throw Failures.ofIo("Cannot read the task file " + CLASS_PATH + name + ": " + e, e);
    }
  }
}
