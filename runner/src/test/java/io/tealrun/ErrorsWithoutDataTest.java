package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsWithoutDataTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT timezone(name, now()) AS n FROM people                       | true  | Not implemented Error: …
      SELECT nextval(name) AS n FROM people                               | false | Error: …
      SET VARIABLE n = (FROM people); FROM query(concat(getvariable('n'), ' x y')) | true | Parser Error: syntax error …
      SET VARIABLE n = (FROM people); SELECT COLUMNS(getvariable('n')) FROM people | true | Binder Error: …
      SELECT lovelac FROM (PIVOT people ON name)                          | true  | not found in FROM clause! …
      SELECT nmae FROM people                                             | false | Referenced column
      SELECT uper(name) AS n FROM people                                  | false | with name uper does not exist!
      SELECT upper(1, 2) AS n                                             | false | No function matches
      SELECT name AS n FROM people                                        | true  | cannot hold a value exactly
      FROM 'absent.csv'                                                    | false | No files found
      """)
  void theReportAndTheNoticeKeepOnlyWhatIsKnownToHoldNoValue(
      String sql, boolean quotesValue, String kept) throws Exception {
    lake.overwrite("people", "SELECT 'Lovelace' AS name");
    lake.overwrite("t", "SELECT 1 AS n");
    try (var server = new MockWebServer()) {
      server.start(InetAddress.getLoopbackAddress(), 0);
      server.enqueue(new MockResponse.Builder().build());
      RunResult result =
          lake.con()
              .run(
                  Pipeline.of(List.of(lake.task("t", Mode.APPEND, sql)))
                      .notifying(Webhook.to(server.url("/hook").toString())));
      Path report = lake.folder().resolve("report.html");
      RunReport.to(report).write(result);

      assertThat(result.toJson().contains("Lovelace")).as(result.toJson()).isEqualTo(quotesValue);
      assertThat(Files.readString(report)).contains(kept).doesNotContain("Lovelace");
      assertThat(server.takeRequest().getBody().utf8()).contains(kept).doesNotContain("Lovelace");
    }
  }

  @Test
  void aSchemaShowsTheKeysOfJsonOnlyAlongWithRows() throws Exception {
    Path file =
        Files.writeString(lake.folder().resolve("in.json"), "{\"scores\": [{\"Lovelace\": 1}]}");
    RunResult result = lake.run(lake.task("t", Mode.APPEND, "FROM '" + file + "'")).orThrow();
    Path report = lake.folder().resolve("report.html");

    RunReport.to(report).write(result);
    assertThat(Files.readString(report)).contains("STRUCT(…)[]").doesNotContain("Lovelace");
    RunReport.to(report).withRows().write(result);
    assertThat(Files.readString(report)).contains("Lovelace");
  }
}
