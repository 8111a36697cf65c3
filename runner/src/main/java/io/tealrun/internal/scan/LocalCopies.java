package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives DuckDB a path on this machine for each data file. */
public record LocalCopies(CacheLease lease) {
  /**
   * The files with their paths. A copy of a remote file may lack the columns whose physical names
   * are in {@code unused}.
   */
  List<LocalFile> of(DeltaTable table, List<DataFile> files, Set<String> unused) {
    return table.reading(
        () -> {
          List<LocalFile> local = new ArrayList<>();
          Map<Path, Location.Entry> remote = new LinkedHashMap<>();
          Path folder = null;
          for (DataFile file : files) {
            Location.Entry entry = file.entry(table.location());
            if (entry.location().localPath().isEmpty()) {
              // A new name each time, or DuckDB's own cache could remember a hole that has since
              // been filled.
              folder = folder == null ? lease.newFolder() : folder;
              Path copy =
                  folder.resolve(
                      remote.size() + "-" + entry.location().name().replaceAll("[^\\w.-]", "_"));
              remote.put(copy, entry);
              local.add(new LocalFile(file, new LocalLocation(copy).url()));
            } else if (entry.location().status().isPresent()) {
              local.add(new LocalFile(file, entry.location().url()));
            } else {
              throw missing(file.path());
            }
          }
          try {
            lease.fetchWithout(unused, table.name(), remote);
          } catch (NoSuchFileException e) {
            throw missing(String.valueOf(e.getFile()));
          }
          return local;
        });
  }

  private static IOException missing(String file) {
    return new IOException(
        "its data file " + file + " is missing. It may have been vacuumed, or deleted by hand.");
  }
}
