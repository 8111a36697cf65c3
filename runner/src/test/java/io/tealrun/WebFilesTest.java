package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okio.Buffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WebFilesTest {
  enum Server {
    RANGES,
    NO_RANGES,
    NO_TAGS,
    CHUNKED
  }

  @RegisterExtension final TestLake lake = new TestLake();
  private final MockWebServer web = new MockWebServer();
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final List<Transfer> transfers = new CopyOnWriteArrayList<>();
  private final AtomicInteger cuts = new AtomicInteger();
  private volatile Server server = Server.RANGES;
  private Tealrun con;
  private String site;

  @BeforeEach
  void start() throws IOException {
    web.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return answer(request);
          }
        });
    web.start(java.net.InetAddress.getLoopbackAddress(), 0);
    site = "http://127.0.0.1:" + web.getPort();
    RunListener listener =
        new RunListener() {
          @Override
          public void transferred(Transfer transfer) {
            transfers.add(transfer);
          }
        };
    con =
        lake.connect(
            builder -> builder.cacheFolder(lake.folder().resolve("cache")).listener(listener));
    serve("/a.csv", "n,s\n1,x\n");
    serve("/y=7/b.csv", "n,s\n2,y\n");
    serve("/", "{\"n\": 3}");
  }

  @AfterEach
  void stop() {
    web.close();
  }

  private void serve(String path, String text) {
    files.put(path, text.getBytes(StandardCharsets.UTF_8));
  }

  private MockResponse answer(RecordedRequest request) {
    var response = new MockResponse.Builder();
    byte[] file = files.get(request.getUrl().encodedPath());
    if (request.getUrl().encodedPath().equals("/moved.csv")) {
      return response.code(302).addHeader("Location", "/a.csv").build();
    } else if (file == null || !request.getMethod().equals("GET")) {
      return response.code(404).build();
    } else if (server != Server.NO_TAGS) {
      response.addHeader("ETag", "\"" + Arrays.hashCode(file) + "\"");
    }
    String range = request.getHeaders().get("Range");
    var body = new Buffer();
    if (range != null && (server == Server.RANGES || server == Server.NO_TAGS)) {
      int first = Integer.parseInt(range.substring("bytes=".length(), range.indexOf('-')));
      int last = Integer.parseInt(range.substring(range.indexOf('-') + 1));
      if (first >= file.length) {
        return response.code(416).build();
      }
      response
          .code(206)
          .addHeader("Content-Range", "bytes " + first + "-" + last + "/" + file.length);
      body.write(file, first, last - first + 1);
    } else {
      body.write(file);
    }
    if (body.size() > 1 && cuts.getAndDecrement() > 0) {
      response.onResponseBody(new SocketEffect.CloseSocket());
    }
    return (server == Server.CHUNKED ? response.chunkedBody(body, 1000) : response.body(body))
        .build();
  }

  private String rows(String sql) {
    return con
        .sql("SELECT concat_ws(' ', *COLUMNS(*)) FROM (" + sql.replace("@", site) + ")")
        .list(String.class)
        .stream()
        .collect(Collectors.joining("; "))
        .replace(site, "@");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      FROM '@/a.csv?sig=secret' # 1 x
      SELECT trim('v' FROM '@/a.csv') # @/a.cs
      SELECT n FROM read_csv(['@/y=7/b.csv', '@/a.csv'], hive_partitioning = false) ORDER BY filename # 1; 2
      SELECT -n AS filename FROM read_csv(['@/a.csv', '@/y=7/b.csv'], hive_partitioning = false) ORDER BY filename # -2; -1
      SELECT DISTINCT filename FROM '@/a.csv' UNION SELECT 'z' ORDER BY filename # @/a.csv; z
      SELECT n FROM '@/a.csv' a JOIN (SELECT '@/a.csv' AS filename) b ON a.filename = b.filename # 1
      SELECT count(*) FROM read_csv([]::VARCHAR[], allow_empty = true, columns = {a: 'INT'}) # 0
      FROM '@/moved.csv' # 1 x
      SELECT a.n, b.n FROM '@/a.csv', '@/y=7/b.csv' b # 1 2
      FROM read_csv('@/y=7/b.csv') # 2 y 7
      SELECT a.n, other.s FROM '@/a.csv' other, (SELECT 5 AS n) a # 5 x
      SELECT system.n FROM system.main.read_csv('@/a.csv', filename => true) system # 1
      SELECT filename FROM read_csv('@/a.csv', filename = 0, header = true) # @/a.csv
      FROM read_csv(['@/a.csv?sig=secret', '@/y=7/b.csv'], hive_partitioning = false, filename = true) # 1 x @/a.csv; 2 y @/y=7/b.csv
      SELECT src FROM read_csv('@' || '/a.csv', filename := 'src') # @/a.csv
      SELECT read_csv.filename FROM read_csv('@/a.csv', filename = true) # @/a.csv
      SELECT 'é', *, filename FROM '@/a.csv' WHERE filename = '@/a.csv' ORDER BY filename # é 1 x @/a.csv
      SELECT filename FROM (SELECT t.filename, count(*) FROM read_csv('@/a.csv') t GROUP BY filename) # @/a.csv
      SELECT n, filename FROM read_json('@/?page=1') # 3 @/
      SELECT filename, size FROM read_text('@/a.csv') # @/a.csv 8
      FROM glob('@/a.csv?sig=secret') WITH ORDINALITY # @/a.csv 1
      SELECT column_name FROM (DESCRIBE '@/a.csv') # n; s
      SELECT Delimiter FROM sniff_csv('@/a.csv') # ,
      PIVOT (SELECT filename, s FROM '@/a.csv') ON s USING count(*) # @/a.csv 1
      """)
  void readsUrlsAsItDoesLocalFiles(String sql, String expected) {
    assertThat(rows(sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void aViewSeesChangesOnAnyServerThroughCutReplies(Server kind) {
    server = kind;
    serve("/big.csv", "n\n" + "1\n".repeat(5000));
    cuts.set(2);
    con.sql("CREATE VIEW v AS SELECT sum(n) FROM '" + site + "/big.csv'");
    assertThat(rows("FROM v")).isEqualTo("5000");
    serve("/big.csv", "n\n" + "2\n".repeat(5000));
    assertThat(rows("FROM v")).isEqualTo("10000");
    serve("/empty.txt", "");
    assertThat(rows("SELECT size FROM read_text('@/empty.txt')")).isEqualTo("0");
  }

  @ParameterizedTest
  @EnumSource(names = {"RANGES", "NO_RANGES"})
  void anUnchangedFileIsFetchedOnce(Server kind) {
    server = kind;
    rows("FROM '@/a.csv'");
    assertThat(transfers).endsWith(new Transfer(Transfer.Direction.DOWNLOAD, "a.csv", 8, 8));
    transfers.clear();
    assertThat(rows("FROM '@/a.csv'")).isEqualTo("1 x");
    assertThat(transfers).isEmpty();
  }

  @Test
  void anyStatementOfATaskReadsUrls() throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write("n,s\n4,z\n".getBytes(StandardCharsets.UTF_8));
    }
    files.put("/c.csv.gz", packed.toByteArray());
    String sql =
        """
        SET VARIABLE urls = ['$site/a.csv'];
        CREATE VIEW v AS SELECT n, s FROM read_csv(getvariable('urls'));
        CREATE MACRO m(name) AS TABLE FROM read_csv('$site/' || name);
        CREATE TABLE t AS FROM v;
        SET VARIABLE urls = (SELECT list(file) FROM glob('$site/y=7/b.csv'));
        INSERT INTO t FROM v;
        COPY t FROM '$site/c.csv.gz';
        FROM t UNION ALL FROM m('a.csv')""";
    con.run(List.of(lake.task("loaded", Mode.OVERWRITE, sql).param("site", site))).orThrow();
    assertThat(rows("SELECT n FROM loaded ORDER BY n")).isEqualTo("1; 1; 2; 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      FROM '@/none.csv?sig=secret' # @/none.csv answered HTTP 404
      FROM read_parquet('@/a.csv?sig=secret') # @/a.csv
      FROM read_csv('@/a.csv?sig=secret', columns = {n: 'INT', s: 'INT'}, header = true, auto_detect = false) # @/a.csv
      FROM '@/a.csv' ANTI JOIN (SELECT 'a' AS filename) USING (filename) # filename = true
      FROM '@/*.csv?sig=secret' # cannot be listed
      FROM '@/a?sig=secret' # @/a does not tell its format
      FROM read_csv('gs://bucket/a.csv') # cannot reach gs://
      COPY (SELECT 1) TO '@/out.csv?sig=secret' # COPY cannot write to a URL
      """)
  void errorsShowTheUrlWithoutItsQuery(String sql, String expected) {
    Throwable error =
        org.assertj.core.api.Assertions.catchThrowable(
            () -> con.sql(sql.replace("@", site)).list(String.class));
    assertThat(error).hasMessageContaining(expected.replace("@", site));
    assertThat(org.assertj.core.util.Throwables.getStackTrace(error))
        .doesNotContain("secret", "leases", "httpfs");
  }
}
