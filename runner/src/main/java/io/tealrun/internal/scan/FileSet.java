package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Data files to read as one table, whether or not they make up a committed version.
 *
 * @param label what reports call them
 */
public record FileSet(
    String label, DeltaTable table, TableDefinition definition, List<DataFile> files) {
  /** The column that {@link #numbered} adds. */
  public static final String FILE_NUMBER = "tealrun_file_number";

  public static FileSet of(TableSnapshot snapshot) {
    return new FileSet(
        snapshot.table().name() + ", version " + snapshot.version(),
        snapshot.table(),
        snapshot.definition(),
        snapshot.files());
  }

  /** The same rows with each one's position in {@link #files}, added as a partition column. */
  public FileSet numbered() {
    var schema =
        new DeltaType.Struct(
            Stream.concat(
                    definition.schema().fields().stream(),
                    Stream.of(Field.of(FILE_NUMBER, DeltaType.Primitive.INTEGER)))
                .toList());
    List<String> partitions =
        Stream.concat(definition.partitionColumns().stream(), Stream.of(FILE_NUMBER)).toList();
    return new FileSet(
        label,
        table,
        new TableDefinition(
            schema, partitions, definition.properties(), definition.clusteringColumns()),
        IntStream.range(0, files.size())
            .mapToObj(i -> files.get(i).withPartitionValue(FILE_NUMBER, String.valueOf(i)))
            .toList());
  }

  boolean isRemote() {
    return table.location().localPath().isEmpty();
  }
}
