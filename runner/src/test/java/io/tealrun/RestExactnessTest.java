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
            "'offset':'itrABC/recXYZ'",
            "'data':{'after':'t3_x'}",
            "'has_more':1",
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
                    "{'r':[1,2],'page':1,'total_pages':1,'total':2,'limit':2,'total_amount':90,'done':true,'next':null,'has_more':0,'next_page':0,'offset':0,'took':17,'links':[{'rel':'self'}]}"))
            .addHeader("X-RateLimit-Total: 60")
            .addHeader("X-Next-Page: ")
            .addHeader("X-Nextjs-Cache: HIT")
            .build());

    assertThat(run(Task.load("t", api.records("r"), Mode.APPEND))).isEmpty();
    assertThat(values("value")).containsExactly("1", "2");
  }

  @Test
  void pagesThatEndShortOfTheirTotalFailUnlessItIsIgnored() {
    RestSource paged = api.records("r").paging(Paging.page("p", 1));
    for (String end :
        List.of(
            "", ",'total':3,'error':'rate limited'", ",'total':0", ",'total':2", ",'count':1")) {
      reply("{'r':[1],'total':3}");
      assertThatThrownBy(() -> append(paged, "{'r':[]" + end + "}"), end)
          .hasMessageContainingAll("ended after 1 records", "'total'", "ignore_total: true");
    }
    reply("{'r':[1]}");
    assertThatThrownBy(() -> append(paged, "{'r':[],'total':3}"))
        .hasMessageContaining("higher total");
    assertThat(con.tables()).isEmpty();

    reply("{'r':[1],'total':5,'total_pages':5}");
    assertThat(append(paged.ignoreTotal(), "{'r':[]}"))
        .contains("ended after 1 records", "'total'");
  }

  @Test
  void anErrorOrANextPageAtTheEndFailsUnlessTheApiAlwaysEndsSo() {
    RestSource paged = api.records("r").paging(Paging.page("p", 1));
    for (String sign :
        List.of("'error':'rate limited'", "'error':{'message':'down'}", "'next_page':3")) {
      reply("{'r':[1]}");
      assertThatThrownBy(() -> append(paged, "{'r':[]," + sign + "}"), sign)
          .hasMessageContainingAll("paging ends here", "ignore_total: true");
      reply("{'r':[1]}");
      append(paged.ignoreTotal(), "{'r':[]," + sign + "}");
    }
    assertThat(values("value")).containsExactly("1", "1", "1");
  }

  @Test
  void aNextPageNamedAtTheEndFails() {
    RestSource paged = api.records("r").paging(Paging.page("p", 1));
    RestSource cursor = api.records("r").paging(Paging.cursor("c", "c"));
    for (String sign :
        List.of(
            "'next_page':3",
            "'next_url':'/3','incomplete_results':false",
            "'_links':{'next':{'href':'/3'}}",
            "'links':[{'rel':'next'}]",
            "'is_last_page':false",
            "'meta':{'done':false}")) {
      assertEndsEarly(paged, "{'r':[1]}", "{'r':[]," + sign + "}");
      assertEndsEarly(cursor, "{'r':[1],'c':'a'}", "{'r':[2],'c':null," + sign + "}");
    }
    assertEndsEarly(paged, "{'r':[1],'count':1}", "{'r':[],'count':0,'next_page':3}");
    for (String header : List.of("X-Next-Page: 3", "Link: </3>; rel=next")) {
      reply("{'r':[1]}");
      server.enqueue(new MockResponse.Builder().body(json("{'r':[]}")).addHeader(header).build());
      assertEndsEarly(paged);
    }
    assertEndsEarly(api.records("d.r").paging(Paging.page("p", 1)), "{'d':{'r':[],'done':false}}");
    assertThat(con.tables()).isEmpty();
  }

  @Test
  void completePagesLoadWhateverElseTheySay() {
    String[][] cases = {
      {"'filter':{'completed':false}", "'filter':{'completed':false}"},
      {"'filters':{'done':false,'total':9}", "'meta':{'filters':{'done':false}}"},
      {"'is_last_page':true", "'is_last_page':false"},
      {"'total':1", "'total':1,'is_last_page':false,'next_page':3"},
      {"'next_page':null", "'next_page':3"},
      {"'next_page':2", "'next_page':2,'prev_cursor':'a','next_sync_token':'b'"},
      {"'has_more':true", "'has_more':false,'next_cursor':'a'"},
      {"'total':2", "'total':1"}
    };
    for (String[] each : cases) {
      reply("{'r':[1]," + each[0] + "}");
      assertThat(append(api.records("r").paging(Paging.page("p", 1)), "{'r':[]," + each[1] + "}"))
          .isEmpty();
    }
    append(api.records("r"), "{'r':[1],'filter':{'completed':false}}");
    assertThat(values("value")).hasSize(cases.length + 1);
  }

  @Test
  void pagingThatEndsWhileTheApiSaysThereIsMoreFails() {
    RestSource cursor = api.records("r").paging(Paging.cursor("next", "c"));
    assertEndsEarly(cursor, "{'r':[1],'next':null,'has_more':true}");
    assertEndsEarly(cursor, "{'r':[1],'next':null,'total_pages':3}");
    assertEndsEarly(cursor, "{'r':[1],'next':'a'}", "{'r':[2],'has_more':true}");
    assertEndsEarly(
        api.records("r").paging(Paging.page("p", 1)), "{'r':[1],'total_pages':3}", "{'r':[]}");
    reply("{'r':[1],'next':'a','has_more':true}");
    server.enqueue(new MockResponse.Builder().code(204).build());
    assertEndsEarly(cursor);
    assertThat(con.tables()).isEmpty();

    reply("{'r':[1],'next':'a','has_more':true,'total_pages':2}");
    append(cursor, "{'r':[2],'next':null,'prev_cursor':'a','total_pages':2}");
    reply("{'r':[3],'total_pages':3}");
    append(api.records("r").paging(Paging.page("p", 3)), "{'r':[],'total_pages':3}");
    assertThat(values("value")).containsExactly("1", "2", "3");
  }

  @Test
  void aQuarantiningCheckJudgesAFieldThatNoRecordHas() {
    Task task =
        Task.load("t", api, Mode.MERGE)
            .key("id")
            .check(Check.notNull("email").onFailure(Check.OnFailure.QUARANTINE));
    for (String batch :
        List.of("[{'id':1,'email':'a','n':1}]", "[{'id':1,'n':2},{'id':2,'n':3}]", "[]")) {
      reply(batch);
      run(task);
    }

    assertThat(values("concat_ws(' ', id, email, n)")).containsExactly("1 a 2");
    assertThat(con.sql("SELECT count(*) FROM t_quarantine").value(int.class)).isEqualTo(1);
  }

  private void assertEndsEarly(RestSource source, String... pages) {
    List.of(pages).forEach(this::reply);
    assertThatThrownBy(() -> run(Task.load("t", source, Mode.OVERWRITE)))
        .hasMessageContaining("says that there is more");
  }

  @Test
  void numbersAmongTextKeepTheirSpelling() {
    append(
        api.column("d", "VARCHAR").column("n", "INTEGER"),
        "[{'v':'x'},{'v':12E3,'d':1e-2,'n':12E3},{'v':-0.0,'j':[1E2,-0]},{'v':-0,'j':1}]");

    assertThat(values("concat_ws(' ', v, d, n, j)"))
        .containsExactlyInAnyOrder("x", "12E3 1e-2 12000", "-0.0 [1E2,-0]", "-0 1");
  }

  @Test
  void midnightInAnyZoneIsADayAndAnOffsetMayFollowASpace() {
    append(
        api.column("d", "DATE").column("s", "TIMESTAMP"),
        "[{'d':'2024-01-01T00:00:00Z','s':'2024-01-01 10:00:00 +02:00'}]");

    assertThat(values("concat_ws(' ', d, s)")).containsExactly("2024-01-01 2024-01-01 09:00:00+01");
  }

  @Test
  void errorsNameTheFieldAndNoFileOfOurs() {
    assertThatThrownBy(() -> append(api, "[{'odd':'\\ud83d'}]"))
        .hasMessageContainingAll("Page 1", "/0/odd", "surrogate");
    assertThatThrownBy(() -> append(api.column("odd", "TIMESTAMP"), "[{'odd':'soon'}]"))
        .hasMessageContaining("under columns")
        .hasMessageNotContainingAny(".json", "nullstr");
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

  @Test
  void onlyAnEmptyListEmptiesATable() {
    append(api, "[{'id':1}]");
    RestSource single = api.records("r").paging(Paging.none());
    for (String body :
        List.of(
            "",
            "null",
            "{}",
            "{'r':null}",
            "{'error':'down'}",
            "{'r':[],'error':'down'}",
            "{'r':[],'total':0,'error':{'code':503}}",
            "{'r':[],'errors':[{'message':'down'}]}",
            "{'r':[],'success':false}",
            "{'r':[],'status':'ERROR'}",
            "{'r':[],'statusCode':503}",
            "{'r':[],'error':{'status':500}}",
            "{'r':[],'meta':{'error':'down'}}",
            "{'r':[],'has_more':true}")) {
      for (RestSource source : List.of(api.records("r"), single, single.ignoreTotal())) {
        reply(body);
        assertThatThrownBy(() -> run(Task.load("t", source, Mode.OVERWRITE)), body)
            .hasMessageContaining(server.url("/items").toString());
      }
    }
    reply("{'r':[],'total':7}");
    assertThatThrownBy(() -> run(Task.load("t", single, Mode.OVERWRITE)))
        .hasMessageContaining("'total' says that there are some");
    assertThat(values("id")).containsExactly("1");

    reply(
        "{'r':[],'errorCode':'0000','errorMessage':'No error','total':0,'errors':[],'error':{'code':0},'success':true,'status':'ok'}");
    run(Task.load("t", api.records("r"), Mode.OVERWRITE));
    assertThat(values("id")).isEmpty();
  }

  @Test
  void aReplyWithoutContentDeletesNoRow() {
    append(api, "[{'id':1}]");
    for (Task task :
        List.of(
            Task.load("t", api, Mode.OVERWRITE),
            Task.load("t", api, Mode.REPLACE_WHERE).where("id = 1"),
            Task.load("t", api, Mode.MERGE).key("id").deleteMissing(),
            Task.register("fetched", api.column("id", "BIGINT")))) {
      server.enqueue(new MockResponse.Builder().code(204).build());
      assertThatThrownBy(() -> run(task))
          .hasMessageContainingAll("HTTP 204", "Nothing was written");
    }
    server.enqueue(new MockResponse.Builder().code(204).build());
    run(Task.load("t", api, Mode.MERGE).key("id"));
    assertThat(values("id")).containsExactly("1");
  }

  @Test
  void anEmptyPageThatReportsAFailureIsNotTheEnd() {
    reply("{'r':[1],'status':'failed'}");
    assertThatThrownBy(
            () -> append(api.records("r").paging(Paging.page("p", 1)), "{'r':[],'ok':false}"))
        .hasMessageContaining("'ok' reports an error");

    append(api.records("r"), "{'r':[1],'status':'failed'}");
    assertThat(values("value")).containsExactly("1");
  }
}
