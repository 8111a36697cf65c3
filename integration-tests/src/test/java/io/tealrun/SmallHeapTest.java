package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/** The log's largest parts pass through a JVM whose heap could not hold them expanded. */
@Tag("stress")
class SmallHeapTest {
  private static final int FILES = 60_000;

  @TempDir Path folder;

  /** Runs SQL, and prints its one value. */
  public static void main(String[] args) {
    try (Tealrun con = connect(Path.of(args[0]))) {
      System.out.println(con.sql(args[1]).value(Long.class));
    }
  }

  private static Tealrun connect(Path folder) {
    return Tealrun.builder().workspace(folder).lakehouse("test").neverCompact().build();
  }

  private List<String> inSmallHeap(String sql) throws IOException, InterruptedException {
    try (var child =
        ChildJvm.start(
            folder,
            Map.of("JAVA_TOOL_OPTIONS", "-Xmx96m"),
            SmallHeapTest.class,
            folder.toString(),
            sql)) {
      return child.awaitSuccess();
    }
  }

  private Path log(long version, String suffix) {
    return folder.resolve(
        String.format(
            Locale.ROOT, "test.Lakehouse/Tables/dbo/t/_delta_log/%020d.%s", version, suffix));
  }

  @Test
  void checkpointsAreStreamed() throws Exception {
    try (Tealrun con = connect(folder)) {
      con.sql("SELECT 1 AS n")
          .write()
          .mode(Mode.APPEND)
          .property("delta.checkpointInterval", "1")
          .saveAsTable("t");
      var random = new Random(1);
      try (Writer commit = Files.newBufferedWriter(log(1, "json"))) {
        for (int file = 0; file < FILES; file++) {
          byte[] noise = new byte[1000];
          random.nextBytes(noise);
          ObjectNode add =
              Json.object()
                  .put("path", file + ".parquet")
                  .put("size", 1)
                  .put("modificationTime", 1)
                  .put("dataChange", true);
          add.put("stats", "{\"noise\":\"" + HexFormat.of().formatHex(noise) + "\"}")
              .putObject("partitionValues");
          commit.write("{\"add\":" + add + "}\n");
        }
      }

      inSmallHeap("INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)");

      assertThat(Files.size(log(3, "checkpoint.parquet"))).isGreaterThan(96 << 20);
      assertThat(
              con.sql(
                      "SELECT count(add.stats) FROM read_parquet(?)",
                      log(3, "checkpoint.parquet").toString())
                  .value(Integer.class))
          .isEqualTo(FILES + 3);
    }
  }

  @Test
  void aDeletionVectorStaysCompressed() throws Exception {
    try (Tealrun con = connect(folder)) {
      con.sql("SELECT range // 1000000 AS n FROM range(36000010)")
          .write()
          .mode(Mode.APPEND)
          .property("delta.enableDeletionVectors", "true")
          .saveAsTable("t");
    }
    var deleted = new RoaringBitmap();
    deleted.add(3L, 36_000_003L);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + deleted.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    deleted.serialize(bytes.putInt(1681511377).putLong(1).putInt(0));
    ObjectNode vector =
        Json.object()
            .put("storageType", "i")
            .put("pathOrInlineDv", Base85Codec.encodeBytes(bytes.array()))
            .put("sizeInBytes", bytes.capacity())
            .put("cardinality", deleted.getCardinality());
    Files.writeString(
        log(0, "json"),
        Files.readString(log(0, "json"))
            .replace("{\"add\":{", "{\"add\":{\"deletionVector\":" + vector + ","));

    assertThat(inSmallHeap("SELECT count(n) FROM t")).containsExactly("10");
  }
}
