package io.tealrun.internal.write;

import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The places in a table's folder where a cluster writes for one transaction. Closing deletes all
 * that is there but the files that were adopted, such as those of an executor that died.
 */
public final class ClusterFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterFolder.class);

  /** With a write's id, the name of the folder that holds its data files. */
  public static final String DATA_PREFIX = "spark-";

  private final Location data;
  private final Location scratch;
  private final Set<String> adopted = new HashSet<>();
  private int scratchTables;

  ClusterFolder(DeltaTable table) {
    UUID id = UUID.randomUUID();
    this.data = table.location().resolve(DATA_PREFIX + id);
    this.scratch = table.location().resolve("_staging-" + id);
  }

  /** For the table's new files, which stay where they are written. */
  public Location data() {
    return data;
  }

  /** A new folder, for a table that ends with the transaction. */
  public Location newScratch() {
    return scratch.resolve(String.valueOf(scratchTables++));
  }

  /**
   * Makes sure that the cluster's files are whole and durable, and describes them for the table's
   * log.
   */
  List<DataFile> adopt(List<DataFile> written) throws IOException {
    Map<String, Location.Entry> found = new HashMap<>();
    walk(data, entry -> found.put(entry.location().url(), entry));
    List<DataFile> files = new ArrayList<>();
    for (DataFile file : written) {
      String path = DataFile.decoded(file.path());
      Location.Entry entry = found.get(data.resolve(path).url());
      if (entry == null || entry.size() != file.size()) {
        throw new StorageException(
            "Spark says that it wrote %s, but that file is missing or has another size. Every executor needs the storage that this machine has."
                .formatted(data.resolve(path).url()));
      }
      files.add(
          DataFile.written(
              data.name() + "/" + path,
              file.partitionValues(),
              file.size(),
              file.stats().orElseThrow()));
    }
    List<Path> local = new ArrayList<>(data.parent().localPath().stream().toList());
    data.localPath().ifPresent(local::add);
    found.values().forEach(entry -> entry.location().localPath().ifPresent(local::add));
    Parallel.forEach(local, LocalLocation::force);
    written.forEach(file -> adopted.add(file.locate(data).url()));
    return files;
  }

  /** Visits all that is in a folder, each folder after its content. */
  private static void walk(Location folder, Consumer<Location.Entry> visitor) throws IOException {
    for (Location.Entry entry : folder.list()) {
      if (entry.isFolder() && !entry.location().isLink()) {
        walk(entry.location(), visitor);
      }
      visitor.accept(entry);
    }
  }

  @Override
  public void close() {
    for (Location folder : List.of(scratch, data)) {
      try {
        Interrupts.runCleared(() -> clear(folder));
      } catch (IOException | TealrunException e) {
        LOG.warn("Cannot clear {}, which a vacuum will", folder.url(), e);
      }
    }
  }

  /**
   * Lists anew, as an executor may still have written after the adoption. Tells whether the folder
   * is gone.
   */
  private boolean clear(Location folder) throws IOException {
    boolean empty = true;
    List<Location> unwanted = new ArrayList<>();
    for (Location.Entry entry : folder.list()) {
      Location child = entry.location();
      if (entry.isFolder() && !child.isLink()) {
        empty &= clear(child);
      } else if (adopted.contains(child.url())) {
        empty = false;
      } else {
        unwanted.add(child);
      }
    }
    Parallel.forEach(unwanted, Location::delete);
    if (empty) {
      folder.delete();
    }
    return empty;
  }
}
