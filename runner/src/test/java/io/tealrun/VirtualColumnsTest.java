package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okio.Buffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The columns that a reader offers unasked describe the file that was named, not its copy. */
class VirtualColumnsTest {
  @RegisterExtension final TestLake lake = new TestLake();
  private final MockWebServer web = new MockWebServer();
  private Tealrun con;
  private String url;

  @BeforeEach
  void serveAFile() throws IOException {
    con = lake.connect(builder -> builder.cacheFolder(lake.folder().resolve("cache")));
    Path file = lake.folder().resolve("a.parquet");
    con.sql("COPY (SELECT 1 AS n) TO '" + file + "'");
    byte[] content = Files.readAllBytes(file);
    web.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return new MockResponse.Builder().body(new Buffer().write(content)).build();
          }
        });
    web.start(InetAddress.getLoopbackAddress(), 0);
    url = "http://127.0.0.1:" + web.getPort() + "/a.parquet";
  }

  @AfterEach
  void stop() {
    web.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT filename.lower() || ' ' || a.filename.upper().lower() FROM '@' a # @ @
      SELECT (SELECT filename) FROM '@' # @
      SELECT list_transform([filename], lambda filename: filename || '!')[1] FROM '@' # @!
      SELECT s.filename FROM '@', (SELECT filename) s # @
      SELECT filename FROM '@' GROUP BY filename HAVING filename > '' ORDER BY filename # @
      SELECT u FROM '@', unnest([filename]) t(u) # @
      SELECT to_json(struct_pack(filename))::TEXT FROM '@' # {"filename":"@"}
      UPDATE z SET f = filename FROM read_parquet('@'); SELECT f FROM z # @
      UPDATE z SET f = '@'; DELETE FROM z USING '@' WHERE f = filename; SELECT count(*)::TEXT FROM z # 0
      MERGE INTO z USING '@' a ON z.n = a.n WHEN MATCHED THEN UPDATE SET f = filename; SELECT f FROM z # @
      MERGE INTO y USING '@' a ON false WHEN NOT MATCHED THEN INSERT (filename) VALUES (a.filename); SELECT filename FROM y WHERE n IS NULL # @
      MERGE INTO y USING '@' a ON true WHEN MATCHED THEN UPDATE SET n = 2, filename = a.filename; SELECT filename FROM y # @
      INSERT INTO y SELECT 2, filename FROM '@' RETURNING filename; SELECT filename FROM y WHERE n = 2 # @
      SELECT file_row_number::TEXT FROM read_parquet('@', filename = true, file_row_number = false) # 0
      SELECT a.file_row_number::TEXT FROM read_parquet('@', filename = true) a, read_parquet('@', file_row_number = true) # 0
      SELECT count(*)::TEXT FROM (DESCRIBE FROM read_parquet('@', filename = true, file_row_number = false)) # 2
      SELECT count(*)::TEXT FROM (DESCRIBE SELECT *, file_row_number FROM read_parquet('@', filename = true, file_row_number = true)) # 4
      """)
  void theyAreRightWhereverTheyAreUsed(String sql, String expected) {
    con.sql("CREATE TEMP TABLE z AS SELECT 1 AS n, '' AS f");
    con.sql("CREATE TEMP TABLE y AS SELECT 1 AS n, '' AS filename");

    assertThat(con.sql(sql.replace("@", url)).list(String.class))
        .containsExactly(expected.replace("@", url));
  }
}
