package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What writing a variant column takes, for Spark to read the same values. */
final class Variants {
  /** TIME and the two timestamps in nanoseconds, by their ids in Parquet's variant encoding. */
  private static final Set<Integer> UNKNOWN_TO_SPARK = Set.of(17, 18, 19);

  private static final int PRIMITIVE = 0;
  private static final int SHORT_STRING = 1;
  private static final int OBJECT = 2;

  private Variants() {}

  private static List<Field> in(Struct schema) {
    return schema.fields().stream().filter(field -> field.type() == Primitive.VARIANT).toList();
  }

  /** The option of COPY that stops shredding, which every table allows; empty if none is needed. */
  static Optional<String> unshredded(Struct stored) {
    List<Field> columns = in(stored);
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(
            columns.stream()
                .map(column -> identifier(column.physicalName()) + ": 'NULL'")
                .collect(joining(", ", "SHREDDING {", "}")));
  }

  /** Refuses new rows that Spark could not read, or that may have lost a variant's own null. */
  static void check(RowWriter writer, StagedRows staged) {
    List<Field> columns = in(writer.definition().schema());
    Session duckdb = writer.session().duckdb();
    if (!columns.isEmpty() && staged.changed().filter(rows -> rows.updated() > 0).isPresent()) {
      // An update copies the values that it leaves alone, so its files must be fit for a copy.
      writer
          .session()
          .followUp(
              writer.sql("SELECT 1 " + writer.rowsOf(staged.removed()) + " LIMIT 1"), duckdb::keep);
    }
    for (Field column : columns) {
      // Only values that have the first byte of such a type somewhere come to Java.
      String suspects =
          "FROM (SELECT struct_extract(variant_to_parquet_variant(%s)::STRUCT(metadata BLOB, value BLOB), 'value') AS bytes FROM %s) WHERE regexp_matches(hex(bytes), '^(..)*?4[48C]')"
              .formatted(identifier(column.name()), writer.view(staged.result()));
      if (writer
          .session()
          .followUp(
              writer.sql(suspects),
              sql -> duckdb.list(sql, row -> isUnknownToSpark(row.getBytes(1), 0)))
          .contains(true)) {
        throw new QueryException(
            "Cannot write %s. Column %s has a variant that holds a TIME or a TIMESTAMP_NS, which Spark cannot read. Cast that value to VARCHAR or TIMESTAMP first."
                .formatted(writer.table().name(), column.name()));
      }
    }
  }

  private static boolean isUnknownToSpark(byte[] value, int start) {
    int kind = value[start] & 3;
    int header = (value[start] & 0xFF) >> 2;
    if (kind == PRIMITIVE || kind == SHORT_STRING) {
      return kind == PRIMITIVE && UNKNOWN_TO_SPARK.contains(header);
    }
    int countSize = ((header >> (kind == OBJECT ? 4 : 2)) & 1) == 1 ? 4 : 1;
    int idSize = kind == OBJECT ? ((header >> 2) & 3) + 1 : 0;
    int offsetSize = (header & 3) + 1;
    int count = littleEndian(value, start + 1, countSize);
    int offsets = start + 1 + countSize + count * idSize;
    int parts = offsets + (count + 1) * offsetSize;
    return IntStream.range(0, count)
        .anyMatch(
            i ->
                isUnknownToSpark(
                    value, parts + littleEndian(value, offsets + i * offsetSize, offsetSize)));
  }

  private static int littleEndian(byte[] bytes, int start, int size) {
    int number = 0;
    for (int i = 0; i < size; i++) {
      number |= (bytes[start + i] & 0xFF) << (Byte.SIZE * i);
    }
    return number;
  }
}
