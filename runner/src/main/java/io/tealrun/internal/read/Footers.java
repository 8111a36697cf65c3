package io.tealrun.internal.read;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.Session;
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
    List<String> unread =
        IntStream.range(0, files.size())
            .filter(i -> remembered.get(i).isEmpty())
            .mapToObj(paths::get)
            .toList();
    Map<String, ParquetNode> read =
        unread.isEmpty()
            ? Map.of()
            : table.reading(() -> ParquetNode.read(session, TableScan.fileList(unread)));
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
}
