package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** CSV and JSON inside zip files. */
class ZipFilesTest {
  /** Where the fields are in a member's entry in the zip file's directory. */
  private static final int FLAGS = 8;

  private static final int CHECKSUM = 16;
  private static final int UNPACKED_SIZE = 24;

  @RegisterExtension final TestLake lake = new TestLake();

  /** Takes each member's name and then its text. */
  private Path zip(String name, String... members) throws IOException {
    Map<String, byte[]> contents = new LinkedHashMap<>();
    for (int i = 0; i < members.length; i += 2) {
      contents.put(members[i], members[i + 1].getBytes(UTF_8));
    }
    return Files.write(lake.folder().resolve(name), Workbook.zip(contents));
  }

  private static void patch(Path zip, int field, int value) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(zip)).order(ByteOrder.LITTLE_ENDIAN);
    int directory = bytes.getInt(bytes.capacity() - 6);
    Files.write(zip, bytes.putInt(directory + field, value).array());
  }

  private List<String> rows(Path file) {
    return lake.rows("FROM '" + file + "'");
  }

  @Test
  void aGzipFileThatIsCutInsideItsNextPartIsRefused() throws IOException {
    var joined = new ByteArrayOutputStream();
    joined.write(gzip("Orders\n\nid,v\n1,x\n".getBytes(UTF_8)));
    joined.write(gzip("2,y\n".getBytes(UTF_8)), 0, 5);
    Path file = Files.write(lake.folder().resolve("a.csv.gz"), joined.toByteArray());

    assertThatThrownBy(() -> rows(file)).hasMessageContaining("Cannot read " + file);
  }

  private static byte[] gzip(byte[] content) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  @Test
  void membersAreReadInOrderWithoutTheClutter() throws IOException {
    Path zip =
        zip(
            "a.zip",
            "d/2.CSV",
            "name;id\nBo;2\n",
            "d/",
            "",
            "d/1.csv",
            "id,name\n1,Ann\n",
            "__MACOSX/d/._1.csv",
            "\0\5",
            ".DS_Store",
            "\0",
            "README.txt",
            "About this");
    assertThat(lake.rows("SELECT *, filename FROM '" + zip + "'"))
        .containsExactly("1|Ann|" + zip + "/d/1.csv", "2|Bo|" + zip + "/d/2.CSV");
    assertThat(lake.rows("SELECT name FROM read_csv('" + zip + "', member = '2.*')"))
        .containsExactly("Bo");
  }

  @Test
  void aWildcardFindsZipFilesAmongOthers() throws IOException {
    zip("in1.csv.zip", "export", "n\n1\n");
    zip("in2.ZIP", "../../out.txt", "n\n2.5\n");
    Files.writeString(lake.folder().resolve("in3.csv"), "n\n3\n");
    assertThat(lake.rows("FROM read_csv('" + lake.folder() + "/in*')"))
        .containsExactly("1.0", "2.5", "3.0");
    assertThat(rows(lake.folder().resolve("in1.csv.zip"))).containsExactly("1");
  }

  @Test
  void aMemberMayBeCompressedAgain() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write("n\n1\n".getBytes(UTF_8));
    }
    byte[] zip = Workbook.zip(Map.of("a.csv.gz", bytes.toByteArray()));
    assertThat(rows(Files.write(lake.folder().resolve("a.zip"), zip))).containsExactly("1");
  }

  @Test
  void errorsNameTheMember() throws IOException {
    Path zip = zip("a.zip", "x.csv", "id,name\n1,Ann\n2,Bo\n3,Lee, Jr\n");
    assertThatThrownBy(() -> rows(zip)).hasMessageContaining("a.zip/x.csv:4");
    Path json = zip("b.zip", "x.json", "{}");
    assertThatThrownBy(() -> lake.rows("FROM read_csv('" + json + "')"))
        .hasMessageContainingAll("x.json", "Read it with read_json");
    assertThatThrownBy(() -> rows(zip("c.zip"))).hasMessageContaining("holds no file");
  }

  @Test
  void aDamagedOrEncryptedFileIsRefused() throws IOException {
    Path zip = zip("a.zip", "x.csv", "n\n1\n");
    patch(zip, CHECKSUM, 7);
    assertThatThrownBy(() -> rows(zip)).hasMessageContaining("x.csv does not match its checksum");
    patch(zip, FLAGS, 1);
    assertThatThrownBy(() -> rows(zip)).hasMessageContaining("encrypted");
    Files.write(zip, Arrays.copyOf(Files.readAllBytes(zip), 50));
    assertThatThrownBy(() -> rows(zip)).hasMessageContaining("cut short");
  }

  @Test
  void theLimitHoldsWhateverSizeIsDeclared() throws IOException {
    Path zip = lake.folder().resolve("large.zip");
    try (var out = new ZipOutputStream(Files.newOutputStream(zip))) {
      out.setLevel(Deflater.BEST_SPEED);
      out.putNextEntry(new ZipEntry("x.csv"));
      byte[] mebibyte = new byte[1 << 20];
      for (int i = 0; i < 260; i++) {
        out.write(mebibyte);
      }
    }
    assertThatThrownBy(() -> rows(zip)).hasMessageContaining("unpacks to more than 256 MiB");
    patch(zip, UNPACKED_SIZE, 10);
    assertThatThrownBy(() -> rows(zip)).hasMessageContaining("unpacks to more than 256 MiB");
    Path book = Files.move(zip, zip.resolveSibling("large.xlsx"));
    assertThatThrownBy(() -> rows(book)).hasMessageContaining("unpacks to more than 256 MiB");
  }

  @Test
  void jsonIsReadToo() throws IOException {
    Path zip =
        zip("a.zip", "1.json", "[{\"n\": 1}]", "2.jsonl", "{\"n\": 2}\n", "README.txt", "Hi");
    assertThat(lake.rows("SELECT n, filename FROM read_json('" + zip + "')"))
        .containsExactly("1|" + zip + "/1.json", "2|" + zip + "/2.jsonl");
    assertThat(rows(zip)).containsExactly("1", "2");
    assertThat(lake.rows("FROM read_json('" + zip + "', member = '2.jsonl')")).containsExactly("2");
  }

  @Test
  void aTableMayBeCalledZip() {
    lake.overwrite("geo.zip", "SELECT 1 AS n");
    assertThat(lake.rows("FROM geo.zip")).containsExactly("1");
  }
}
