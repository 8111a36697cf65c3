package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Reads and writes the Parquet files of checkpoints, one row group at a time. */
final class CheckpointParquet {
  private static final long ROW_GROUP_BYTES = 8 << 20;

  private CheckpointParquet() {}

  /** Visits actions by the file's own schema, so that none of their fields is lost. */
  static void read(LogFile file, Set<Action.Type> types, LogFile.Visitor visitor)
      throws IOException {
    try (SeekableByteChannel channel = file.opener().get();
        ParquetFileReader reader = open(file, channel)) {
      MessageType stored = reader.getFileMetaData().getSchema();
      List<Action.Type> present =
          types.stream().filter(type -> stored.containsField(type.column)).toList();
      if (present.isEmpty()) {
        return;
      }
      var wanted =
          new MessageType(
              stored.getName(),
              present.stream().map(type -> withoutRepeats(stored.getType(type.column))).toList());
      reader.setRequestedSchema(wanted);
      var json = new ParquetJson(reader.getFileMetaData().getKeyValueMetaData());
      MessageColumnIO columns = new ColumnIOFactory().getColumnIO(wanted, stored);
      for (PageReadStore group; (group = reader.readNextRowGroup()) != null; ) {
        RecordReader<Group> rows = columns.getRecordReader(group, new GroupRecordConverter(wanted));
        for (long i = 0; i < group.getRowCount(); i++) {
          ObjectNode row = json.read(rows.read());
          for (Action.Type type : present) {
            if (row.get(type.column) instanceof ObjectNode body && body.has(type.keyField)) {
              visitor.visit(new Action(type, withStatsAsText(body)));
            }
          }
        }
      }
    }
  }

  /** What a file's writer noted in its footer. */
  static Map<String, String> footerKeys(LogFile file) throws IOException {
    try (SeekableByteChannel channel = file.opener().get();
        ParquetFileReader reader = open(file, channel)) {
      return reader.getFileMetaData().getKeyValueMetaData();
    }
  }

  /** Starts a file, which is complete once the writer is closed. */
  static ParquetWriter<Group> writer(OutputStream out, MessageType schema) throws IOException {
    return ExampleParquetWriter.builder(new ParquetStreams.Output(out))
        .withConf(new PlainParquetConfiguration())
        .withType(schema)
        .withRowGroupSize(ROW_GROUP_BYTES)
        .withDictionaryEncoding(false)
        .withSizeStatisticsEnabled(false)
        .build();
  }

  private static ParquetFileReader open(LogFile file, SeekableByteChannel channel)
      throws IOException {
    return ParquetFileReader.open(
        new ParquetStreams.Input(file.location().name(), channel),
        ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
  }

  /** An action's column, less the typed copies of what it also holds as text. */
  private static Type withoutRepeats(Type column) {
    GroupType action = column.asGroupType();
    Set<String> repeats =
        action.containsField("stats")
            ? Set.of(CheckpointSchema.PARSED_PARTITION_VALUES, CheckpointSchema.PARSED_STATS)
            : Set.of(CheckpointSchema.PARSED_PARTITION_VALUES);
    return action.withNewFields(
        action.getFields().stream().filter(field -> !repeats.contains(field.getName())).toList());
  }

  private static ObjectNode withStatsAsText(ObjectNode body) {
    JsonNode parsed = body.remove(CheckpointSchema.PARSED_STATS);
    return parsed == null || parsed.isEmpty() ? body : body.put("stats", Json.print(parsed));
  }
}
