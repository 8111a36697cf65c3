package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An API's records are all loaded, each value as it was sent, or the task fails. */
class RestExactnessTest {
  private final MockWebServer server = new MockWebServer();
  @TempDir Path lake;
  private Tealrun con;
  private RestSource api;

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    con =
        Tealrun.builder()
            .workspace(lake)
            .lakehouse("test")
            .timeZone(ZoneId.of("Europe/Oslo"))
            .build();
    api = RestSource.of(server.url("/items").toString());
  }

  @AfterEach
  void stop() {
    con.close();
    server.close();
  }

  @Test
  void anySignOfMorePagesNeedsPaging() {
    for (String sign :
        List.of(
            "'page':1,'total_pages':3",
            "'total':5",
            "'count':'5'",
            "'meta':{'totalCount':5}",
            "'@odata.count':5",
            "'totalResults':5",
            "'hits':{'total':{'value':5}}",
            "'pageCount':2",
            "'last_page':2",
            "'isLast':false",
            "'done':false",
            "'more':true",
            "'has_more':true",
            "'truncated':true",
            "'per_page':2",
            "'links':[{'href':'/2','rel':'next'}]",
            "'scroll_id':'x'")) {
      assertThatThrownBy(() -> append(api.records("r"), "{'r':[1,2]," + sign + "}"), sign)
          .hasMessageContainingAll("suggests one", "paging");
    }
    for (String header :
        List.of(
            "X-Total-Count: 5",
            "X-WP-TotalPages: 2",
            "X-Next-Page: 2",
            "Content-Range: 0-1/5",
            "x-ms-continuation: a")) {
      server.enqueue(new MockResponse.Builder().body("[1,2]").addHeader(header).build());
      assertThatThrownBy(() -> run(Task.load("t", api, Mode.OVERWRITE)), header)
          .hasMessageContaining("header suggests one");
    }
    assertThat(con.tables()).isEmpty();

    append(api.records("r").paging(Paging.none()), "{'r':[1,2],'total':5}");
    assertThat(values("value")).containsExactly("1", "2");
  }

  @Test
  void aWholeReplyNeedsNone() {
    server.enqueue(
        new MockResponse.Builder()
            .body(
                json(
                    "{'r':[1,2],'page':1,'total_pages':1,'total':2,'limit':2,'total_amount':90,'done':true,'next':null,'took':17,'links':[{'rel':'self'}]}"))
            .addHeader("X-RateLimit-Total: 60")
            .addHeader("X-Next-Page: ")
            .addHeader("X-Nextjs-Cache: HIT")
            .build());

    assertThat(run(Task.load("t", api.records("r"), Mode.APPEND))).isEmpty();
    assertThat(values("value")).containsExactly("1", "2");
  }

  @Test
  void pagesThatEndShortOfTheirTotalAreReported() {
    reply("{'r':[1],'total':5}");

    assertThat(append(api.records("r").paging(Paging.page("p", 1)), "{'r':[]}"))
        .contains("ended after 1 records", "'total'");
  }

  @Test
  void declaredColumnsConvertExactly() {
    String notice =
        append(
            api.column("at", "TIMESTAMP")
                .column("wall", "TIMESTAMP")
                .column("N", "INTEGER")
                .column("text", "VARCHAR")
                .column("flag", "BOOLEAN")
                .column("l", "STRUCT(day DATE, price DECIMAL(5,2))[]")
                .column("m", "MAP(VARCHAR, DOUBLE)")
                .column("u", "UUID"),
            "[{'at':'2024-10-27T02:30:00.1234567+02:00','wall':'2024-01-01 10:00','n':2.0,'text':0.00000010,'flag':1,'l':[{'day':'2024-02-29','price':1.5,'x':1}],'m':{'a':0.1},'u':'f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'}]");

    assertThat(
            values(
                "concat_ws(' | ', timezone('UTC', \"at\"), wall, n, text, flag, l::VARCHAR, m::VARCHAR, u)"))
        .containsExactly(
            "2024-10-27 00:30:00.123456 | 2024-01-01 10:00:00+01 | 2 | 0.00000010 | true | [{'day': 2024-02-29, 'price': 1.50}] | {a=0.1} | f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    assertThat(notice).contains("Column at was cut to microseconds", "Fields of l");
  }

  @Test
  void declaredColumnsRefuseWhatTheyWouldChange() {
    String[][] cases = {
      {"INTEGER", "2.7"},
      {"INTEGER", "'007'"},
      {"DECIMAL(5,2)", "1.239"},
      {"DATE", "'2024-01-01T10:00:00'"},
      {"DOUBLE", "9007199254740993"},
      {"BOOLEAN", "5"},
      {"INTEGER[]", "[2.7]"},
      {"INTEGER[]", "1"},
      {"STRUCT(a INTEGER)", "{'a':2.7}"},
      {"TIMESTAMP", "'2024-01-01 10:00 or so'"}
    };
    for (String[] each : cases) {
      assertThatThrownBy(
              () -> append(api.column("odd", each[0]), "[{'odd':" + each[1] + "}]"), each[1])
          .hasMessageContainingAll("odd", "under columns");
    }
    assertThat(con.tables()).isEmpty();
  }

  @Test
  void aTextColumnTakesLaterValuesAsTheyWereSent() {
    append(api, "[{'id':1,'v':'x','tags':[],'o':null,'s':{'v':null}}]");

    String notice =
        append(api, "[{'id':2,'v':1.5,'tags':[{'k':1.10}],'o':{'a':[1]},'s':{'v':2.50}}]");

    assertThat(values("concat_ws(' ', id, v, tags[1], o, s.v)"))
        .containsExactly("1 x", "2 1.5 {\"k\":1.10} {\"a\":[1]} 2.50");
    assertThat(notice).contains("tags.element", "as JSON");

    reply("[{'v':1.5}]");
    run(Task.load("t", api, Mode.OVERWRITE));
    assertThat(values("typeof(v)")).containsExactly("DECIMAL(38,9)");
  }

  @Test
  void aMergeKeepsWhatARecordOmitsWhateverElseIsInTheBatch() {
    RestSource source = api.column("day", "DATE");
    for (String batch :
        List.of(
            "[{'id':1,'a':'a1','n':1,'day':'2024-01-01','s':{'x':1}},{'id':2,'a':'a2','n':2,'day':'2024-01-02','s':{'x':2}}]",
            "[{'id':1,'n':10}]",
            "[{'id':1},{'id':2,'a':null,'s':{'y':'new'}},{'id':3,'n':3.0,'day':'2024-01-03'}]")) {
      reply(batch);
      run(Task.load("t", source, Mode.MERGE).key("ID").mergeSchema());
    }

    assertThat(values("concat_ws(' ', id, a, n, day, s.x, s.y)"))
        .containsExactly("1 a1 10 2024-01-01 1", "2 2 2024-01-02 new", "3 3 2024-01-03");
  }

  private String append(RestSource source, String page) {
    reply(page);
    return run(Task.load("t", source, Mode.APPEND));
  }

  /** Returns what the task's result says. */
  private String run(Task task) {
    RunResult result = con.run(List.of(task));
    result.orThrow();
    return result.tasks().get(0).reason().orElse("");
  }

  private void reply(String page) {
    server.enqueue(new MockResponse.Builder().body(json(page)).build());
  }

  private static String json(String page) {
    return page.replace('\'', '"');
  }

  private List<String> values(String expression) {
    return con.sql("SELECT (" + expression + ")::VARCHAR FROM t ORDER BY 1").list(String.class);
  }
}
