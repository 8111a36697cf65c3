package io.tealrun.internal.tasks;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IOSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps compiled tasks between processes, since starting the compiler takes as long as a small run.
 * It is only a speed-up: nothing fails for it. The launcher names its folder.
 */
final class BytecodeCache {
  private static final Logger LOG = LoggerFactory.getLogger(BytecodeCache.class);
  private static final String FOLDER = "tealrun.compiledTasks";

  private BytecodeCache() {}

  static Bytecode get(TaskFile file, Set<Path> classPath, IOSupplier<Bytecode> compile)
      throws IOException {
    Optional<Path> entry = entryFor(file, classPath);
    Optional<Bytecode> kept = entry.filter(Files::exists).flatMap(BytecodeCache::read);
    if (kept.isPresent()) {
      return kept.get();
    }
    Bytecode compiled = compile.get();
    entry.ifPresent(path -> write(path, compiled));
    return compiled;
  }

  /**
   * Bytecode holds what it found on the class path, and no look at a folder shows a change in it.
   */
  private static Optional<Path> entryFor(TaskFile file, Set<Path> classPath) throws IOException {
    String folder = System.getProperty(FOLDER, "");
    if (folder.isEmpty() || !classPath.stream().allMatch(Files::isRegularFile)) {
      return Optional.empty();
    }
    List<Object> inputs =
        new ArrayList<>(List.of(Runtime.version().toString(), file.name(), file.text()));
    for (Path jar : classPath) {
      inputs.add(
          jar.toAbsolutePath() + " " + Files.size(jar) + " " + Files.getLastModifiedTime(jar));
    }
    return Optional.of(Path.of(folder, Digest.of(Json.print(inputs)) + ".task"));
  }

  private static Optional<Bytecode> read(Path entry) {
    try (var zip = new ZipFile(entry.toFile())) {
      Map<String, byte[]> classes = new TreeMap<>();
      for (ZipEntry member : Collections.list(zip.entries())) {
        classes.put(member.getName(), zip.getInputStream(member).readAllBytes());
      }
      return Optional.of(new Bytecode(classes));
    } catch (IOException e) {
      LOG.debug("Cannot read the compiled task {}", entry, e);
      return Optional.empty();
    }
  }

  /** Only its owner can read it, as the source may hold secrets. */
  private static void write(Path entry, Bytecode bytecode) {
    try {
      Path folder = Files.createDirectories(requireNonNull(entry.getParent()));
      Path partial = Files.createTempFile(folder, "new.", "");
      try (var zip = new ZipOutputStream(Files.newOutputStream(partial))) {
        for (Map.Entry<String, byte[]> type : bytecode.classes().entrySet()) {
          zip.putNextEntry(new ZipEntry(type.getKey()));
          zip.write(type.getValue());
        }
      }
      LocalLocation.force(partial);
      Files.move(partial, entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LOG.debug("Cannot keep the compiled task {}", entry, e);
    }
  }
}
