package io.tealrun;

import static io.tealrun.ForeignTable.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.roaringbitmap.RoaringBitmap;

class DeletionVectorsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void eachFileLosesItsOwnRowsWhateverTheColumnsAreCalled() throws Exception {
    var table =
        new ForeignTable(
            lake,
            field("file_row_number", "long"),
            field("File_Index", "long"),
            field("_file_index", "long"),
            field("filename", "string"),
            field("scan", "long"));
    String rows =
        "SELECT 1000 + range file_row_number, 7 File_Index, 8 _file_index, '%s' filename, 9 scan"
            + " FROM range(130)";
    table.write("a", rows.formatted("a"));
    inline(table.write("b", rows.formatted("b")), RoaringBitmap.bitmapOf(0, 63, 64, 129));
    inFile(table.write("c", rows.formatted("c")), RoaringBitmap.bitmapOf(1), "a b%.bin");
    table.commit();

    assertThat(
            lake.rows(
                "SELECT * FROM (VALUES ('a'), ('b'), ('c')), range(1000, 1130)"
                    + " EXCEPT SELECT filename, file_row_number FROM t ORDER BY ALL"))
        .containsExactly("b|1000", "b|1063", "b|1064", "b|1129", "c|1001");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("385");
    assertThat(lake.rows("FROM t WHERE file_row_number = 1000 AND filename = 'c'"))
        .containsExactly("1000|7|8|c|9");
  }

  @Test
  void optimizePurgesDeletedRowsAndRestoreNeedsTheirVector() throws Exception {
    var table = new ForeignTable(lake, field("id", "long"));
    Path vector =
        inFile(
            table.write("a", "SELECT range id FROM range(3)").put("stats", "{\"numRecords\":3}"),
            RoaringBitmap.bitmapOf(1),
            "dv.bin");
    table.commit();

    lake.con().optimize("t");
    assertThat(lake.actions("t", 1, "add"))
        .singleElement()
        .matches(add -> !add.has("deletionVector"));
    assertThat(lake.rows("FROM t")).containsExactly("0", "2");
    lake.con().restore("t", 0);
    lake.con().vacuum("t", VacuumTest.EVERYTHING);
    assertThat(lake.rows("FROM t")).containsExactly("0", "2");

    lake.overwrite("t", "SELECT 7 AS id");
    Files.delete(vector);
    assertThatThrownBy(() -> lake.con().restore("t", 0)).hasMessageContaining("deletion vector");
  }

  @Test
  void millionsOfDeletedRowsFitInLittleMemoryAndFiltersStillReachTheScan() throws Exception {
    var table = new ForeignTable(lake, field("id", "long"));
    var deleted = new RoaringBitmap();
    deleted.add(10L, 5_000_000L);
    inFile(table.write("a", "SELECT range id FROM range(5000001)"), deleted, "dv.bin");
    table.commit();

    Tealrun small = lake.connect(options -> options.memoryLimit("40MB").threads(2));
    assertThat(small.sql("SELECT sum(id) FROM t").value(Long.class)).isEqualTo(5_000_045L);
    assertThat(small.sql("EXPLAIN FROM t WHERE id = 3").maps().toString())
        .contains("Filters: id = 3");
  }

  @Test
  void aDamagedOrMissingVectorIsAnError() throws Exception {
    var table = new ForeignTable(lake, field("id", "long"));
    Path vector = inFile(table.write("a", "SELECT 1 id"), RoaringBitmap.bitmapOf(0), "dv.bin");
    table.commit();
    byte[] bytes = Files.readAllBytes(vector);
    bytes[bytes.length - 5]++;
    Files.write(vector, bytes);
    assertThatThrownBy(() -> lake.rows("FROM t"))
        .hasMessageContainingAll("table dbo.t", "deletion vector of a", "checksum");

    Files.delete(vector);
    assertThatThrownBy(() -> lake.rows("FROM t"))
        .hasMessageContainingAll("table dbo.t", "deletion vector of a", "dv.bin is missing");
  }

  private static void inline(ObjectNode add, RoaringBitmap rows) {
    describe(add, rows, "i", Base85Codec.encodeBytes(serialize(rows)));
  }

  private Path inFile(ObjectNode add, RoaringBitmap rows, String name) throws IOException {
    byte[] bytes = serialize(rows);
    var checksum = new CRC32();
    checksum.update(bytes);
    ByteBuffer content = ByteBuffer.allocate(bytes.length + 9).put((byte) 1);
    content.putInt(bytes.length).put(bytes).putInt((int) checksum.getValue());
    Path file = Files.write(lake.folder().resolve(name), content.array());
    describe(add, rows, "p", file.toUri().toString()).put("offset", 1);
    return file;
  }

  private static ObjectNode describe(
      ObjectNode add, RoaringBitmap rows, String kind, String where) {
    return add.putObject("deletionVector")
        .put("storageType", kind)
        .put("pathOrInlineDv", where)
        .put("sizeInBytes", serialize(rows).length)
        .put("cardinality", rows.getCardinality());
  }

  private static byte[] serialize(RoaringBitmap rows) {
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + rows.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    rows.serialize(bytes.putInt(1681511377).putLong(1).putInt(0));
    return bytes.array();
  }
}
