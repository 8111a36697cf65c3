package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.tealrun.internal.storage.Overlapped;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the actions of single commits and checkpoints, without replaying the log. */
final class LogFiles {
  private LogFiles() {}

  /** The paths of the data files that these commits add or remove. */
  static Set<String> pathsIn(DeltaTable table, List<Long> versions) throws IOException {
    Set<String> paths = ConcurrentHashMap.newKeySet();
    Overlapped.forEach(
        versions,
        version -> {
          try (var lines =
              new BufferedReader(Channels.newReader(table.commitFile(version).open(), UTF_8))) {
            lines
                .lines()
                .map(Json::parse)
                .flatMap(action -> Stream.of(action.at("/add/path"), action.at("/remove/path")))
                .filter(JsonNode::isTextual)
                .forEach(path -> paths.add(path.asText()));
          }
        });
    return paths;
  }

  /** Visits a checkpoint file's actions of one kind. */
  static void forEachAction(
      DeltaTable table, FileStatus file, String kind, StructType fields, Consumer<Row> visitor)
      throws IOException {
    var schema = new StructType().add(kind, fields);
    CloseableIterator<FileStatus> files = Utils.singletonCloseableIterator(file);
    try (CloseableIterator<ColumnarBatch> batches =
        file.getPath().endsWith(".json")
            ? table.engine().getJsonHandler().readJsonFiles(files, schema, Optional.empty())
            : table
                .engine()
                .getParquetHandler()
                .readParquetFiles(files, schema, Optional.empty())
                .map(FileReadResult::getData)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          rows.filter(row -> !row.isNullAt(0))
              .forEachRemaining(row -> visitor.accept(row.getStruct(0)));
        }
      }
    }
  }
}
