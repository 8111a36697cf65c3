package io.tealrun.internal.scan;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Remembers the schemas of data files, which never change. Threads may share it. */
public final class Footers {
  private static final int MAX_FILES = 100_000;

  private final Map<String, ParquetNode> known = new ConcurrentHashMap<>();

  /** The schema of each file, given where DuckDB can open it. */
  List<ParquetNode> of(
      Session session, DeltaTable table, List<DataFile> files, List<String> paths) {
    if (known.size() > MAX_FILES) {
      known.clear();
    }
    String folder = table.location().identity();
    List<String> keys =
        files.stream()
            .map(
                file ->
                    folder + "/" + file.path() + "@" + file.modificationTime() + ":" + file.size())
            .toList();
    List<Optional<ParquetNode>> remembered =
        keys.stream().map(key -> Optional.ofNullable(known.get(key))).toList();
    Map<String, DataFile> unread = new HashMap<>();
    for (int i = 0; i < files.size(); i++) {
      if (remembered.get(i).isEmpty()) {
        unread.put(paths.get(i), files.get(i));
      }
    }
    Map<String, ParquetNode> read =
        unread.isEmpty() ? Map.of() : table.reading(() -> read(session, unread));
    return IntStream.range(0, files.size())
        .mapToObj(
            i ->
                remembered
                    .get(i)
                    .orElseGet(
                        () ->
                            known.computeIfAbsent(
                                keys.get(i), unused -> requireNonNull(read.get(paths.get(i))))))
        .toList();
  }

  private static Map<String, ParquetNode> read(Session session, Map<String, DataFile> byPath) {
    Map<String, ParquetNode> schemas =
        ParquetNode.read(session, ScanQuery.fileList(List.copyOf(byPath.keySet())));
    Map<String, ParquetNode> doubtful = new HashMap<>();
    byPath.forEach(
        (path, file) -> {
          ParquetNode schema = requireNonNull(schemas.get(path));
          if (FileCalendars.mayHoldOldDates(file, schema)) {
            doubtful.put(path, schema);
          }
        });
    schemas.putAll(FileCalendars.read(session, doubtful));
    return schemas;
  }
}
