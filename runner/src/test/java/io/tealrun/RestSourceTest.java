package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.source.SourceLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestSourceTest {
  private final MockWebServer server = new MockWebServer();
  private final MockWebServer other = new MockWebServer();
  @TempDir Path lake;
  private Tealrun con;
  private RestSource api;

  @BeforeEach
  void start() throws IOException {
    server.start(InetAddress.getLoopbackAddress(), 0);
    other.start(InetAddress.getLoopbackAddress(), 0);
    con = Tealrun.connect(lake.toString(), "test", "dbo");
    api = RestSource.of(server.url("/items").toString());
  }

  @AfterEach
  void stop() {
    con.close();
    server.close();
    other.close();
  }

  @Test
  void followsLinkHeadersPastAnEmptyPage() throws Exception {
    server.enqueue(
        page("[{'id':1}]")
            .addHeader("Link", "</z>; rel=\"last\", </items?p=2,3>; rel=\"next\"")
            .build());
    server.enqueue(page("[]").addHeader("Link", "<?p=4>; rel=next").build());
    reply("[{'id':2}]");
    assertThat(load(api, "id")).containsExactly("1", "2");
    assertThat(targets()).containsExactly("/items", "/items?p=2,3", "/items?p=4");
  }

  @Test
  void followsNextUrls() {
    reply("{'value':[{'id':1}],'@odata.nextLink':'/more'}", "{'value':[{'id':2}]}");
    assertThat(load(api.records("value").paging(Paging.nextUrl("@odata.nextLink")), "id"))
        .containsExactly("1", "2");
  }

  @Test
  void sendsCursorsAndParametersEncoded() throws Exception {
    reply("{'m':{'c':'a+b='},'d':{'r':[{'id':1}]}}", "{'m':{'c':null},'d':{'r':[{'id':2}]}}");
    RestSource source =
        RestSource.of("$base/$who")
            .query("q", "$who")
            .records("d.r")
            .paging(Paging.cursor("m.c", "after"));
    con.run(
            List.of(
                Task.load("t", source, Mode.APPEND)
                    .param("base", api.url())
                    .param("who", "a/b &c")))
        .orThrow();
    assertThat(values("id")).containsExactly("1", "2");
    assertThat(targets())
        .containsExactly(
            "/items/a%2Fb%20%26c?q=a%2Fb%20%26c",
            "/items/a%2Fb%20%26c?q=a%2Fb%20%26c&after=a%2Bb%3D");
  }

  @Test
  void countsPagesAndOffsetsUntilOneIsEmpty() throws Exception {
    reply("[1,2]", "[3]", "[]", "[4,5]", "[6]", "[]");
    load(api.paging(Paging.page("p", 0)).maxPages(2), "value");
    assertThat(load(api.paging(Paging.offset("o")).maxRecords(3), "value"))
        .containsExactly("1", "2", "3", "4", "5", "6");
    assertThat(targets())
        .containsExactly(
            "/items?p=0", "/items?p=1", "/items?p=2", "/items?o=0", "/items?o=2", "/items?o=3");
  }

  @Test
  void triesAgainAfter429AndACutReply() {
    server.enqueue(page("").code(429).addHeader("Retry-After", "0").build());
    server.enqueue(
        page("[{'id':7},{'id':8},{'id':9}]")
            .onResponseBody(new SocketEffect.CloseSocket())
            .build());
    reply("[{'id':1}]");
    assertThat(load(api, "id")).containsExactly("1");
  }

  @Test
  void doesNotTrySoonerThanRetryAfterAllows() {
    server.enqueue(page("").code(429).addHeader("Retry-After", "86400").build());
    fails(api, "HTTP 429");
    assertThat(server.getRequestCount()).isEqualTo(1);
  }

  @Test
  void aFailedPageFailsTheTask() {
    RestSource paged = api.paging(Paging.page("p", 1));
    for (String body :
        List.of("<html>Sign in</html>", "[{'id':2},{'i", "", "[] []", "[{'a':1,'a':2}]")) {
      reply("[{'id':1}]", body);
      fails(paged, "Page 2 of " + api.url() + ": The reply ");
    }
    reply("[{'id':1}]");
    server.enqueue(page("[]").code(404).build());
    fails(paged, "HTTP 404");
  }

  @Test
  void wrongPathsAreErrors() {
    reply("{'data':[{'id':1}]}");
    fails(api.records("date"), "no list at 'date'. Set records to the path of the list: data.");
    reply("{'data':[{'id':1}],'next_page':'/2'}");
    fails(api.records("data").paging(Paging.nextUrl("next")), "'next_page' suggests one");
  }

  @Test
  void noticesLoops() {
    reply("{'r':[1],'c':'x'}", "{'r':[2],'c':'x'}");
    fails(api.records("r").paging(Paging.cursor("c", "c")), "same URL or cursor");
    reply("[1]", "[1]");
    fails(api.paging(Paging.page("ignored", 1)), "same records");
  }

  @Test
  void limitsFailUnlessAskedToStop() {
    reply("[1]", "[2]");
    fails(api.paging(Paging.offset("o")).maxPages(1), "more than 1 pages");
    reply("[1,2,3]");
    fails(api.maxRecords(2), "more than 2 records");
    reply("[1,2,3]");
    RunResult result = con.run(List.of(Task.load("t", api.stopAfterRecords(2), Mode.APPEND)));
    assertThat(result.tasks().get(0).reason())
        .contains("Stopped after 2 records, as asked; the API has more.");
    assertThat(values("value")).containsExactly("1", "2");
  }

  @Test
  void credentialsGoToTheFirstServerOnly() throws Exception {
    server.enqueue(page("[1]").addHeader("Link", "</two>; rel=next").build());
    server.enqueue(
        page("").code(302).addHeader("Location", other.url("/three?k=hush&x=1")).build());
    other.enqueue(page("[2]").addHeader("Link", "</four?api_key=quiet>; rel=next").build());
    other.enqueue(page("[3]").build());
    RestSource source =
        api.header("X-Key", "shh").secretQuery("k", "hush").query("api_key", "quiet");
    assertThat(load(source, "value")).containsExactly("1", "2", "3");
    assertThat(source.toString()).doesNotContain("shh", "hush", "quiet");
    for (String target : List.of("/items?api_key=quiet&k=hush", "/two?api_key=quiet&k=hush")) {
      RecordedRequest request = server.takeRequest();
      assertThat(request.getTarget()).isEqualTo(target);
      assertThat(request.getHeaders().get("X-Key")).isEqualTo("shh");
    }
    for (String target : List.of("/three?x=1", "/four")) {
      RecordedRequest request = other.takeRequest();
      assertThat(request.getTarget().replaceFirst("\\?$", "")).isEqualTo(target);
      assertThat(request.getHeaders().get("X-Key")).isNull();
    }
  }

  @Test
  void refusesCredentialsOverPlainHttpBeforeAnyRequest() {
    RestSource plain = RestSource.of("http://api.invalid/items");
    for (RestSource source :
        List.of(
            plain.header("X-Key", "k"), plain.query("token", "k"), plain.secretQuery("k", "k"))) {
      assertThatThrownBy(() -> SourceLoader.of(source, Map.of(), null))
          .hasMessageContaining("plain http");
    }
  }

  @Test
  void aValueFromTheEnvironmentIsACredentialAndKeepsItsDollarSigns() throws Exception {
    String secret = Environment.secret("TEALRUN_TEST_DOLLARS");
    server.enqueue(
        page("[1]").addHeader("Link", "<" + other.url("/two?q=" + secret) + ">; rel=next").build());
    other.enqueue(page("[2]").build());
    assertThat(load(api.query("q", secret), "value")).containsExactly("1", "2");
    assertThat(server.takeRequest().getUrl().queryParameter("q")).isEqualTo("pa$w0rd$Zq");
    assertThat(other.takeRequest().getUrl().queryParameterNames()).isEmpty();
  }

  @Test
  void theDefinitionFollowsTheQueryButNotItsSecrets() {
    assertThat(
            SourceLoader.of(api.query("since", "1").query("token", "a"), Map.of(), null)
                .definition())
        .isEqualTo(
            SourceLoader.of(api.query("since", "1").query("token", "b"), Map.of(), null)
                .definition())
        .isNotEqualTo(
            SourceLoader.of(api.query("since", "2").query("token", "a"), Map.of(), null)
                .definition());
  }

  @Test
  void keepsLateFieldsAndExactValues() {
    reply(
        "[{'id':1,'n':12345678901234567890.123456789,'at':'2024-01-01T00:00:00+02:00','s':{'l':[{'a':1}]},'m':1,'j':[1.10],'e':{}}]",
        "[{'id':123456789012345678901234567890,'n':1e2,'s':{'l':[{'b':'late'}]},'m':'x','j':{'k':2},'huge':1e400}]",
        "[]");
    assertThat(
            load(
                api.paging(Paging.page("p", 1)),
                "concat_ws(' ', id, n, \"at\", s.l[1].a, s.l[1].b, m, j, e, huge)"))
        .containsExactly(
            "1 12345678901234567890.123456789 2024-01-01T00:00:00+02:00 1 1 [1.10] {}",
            "123456789012345678901234567890 100.000000000 late x {\"k\":2} 1e400");
  }

  @Test
  void nullFieldsAndNoRecordsFitTheTable() {
    reply("[]");
    con.run(List.of(Task.load("t", api, Mode.APPEND))).orThrow();
    reply(
        "[{'id':1,'n':5,'s':{'x':1},'l':[1],'never':null}]",
        "[{'id':2,'n':null,'s':{'x':null},'l':[]}]",
        "[{'id':3,'s':{}}]",
        "[]");
    for (int i = 0; i < 3; i++) {
      load(api, "id");
    }
    assertThat(load(api, "concat_ws(' ', id, n, s.x, l::VARCHAR, typeof(never))"))
        .containsExactly("1 5 1 [1] VARCHAR", "2 [] VARCHAR", "3 VARCHAR");
    reply("[]");
    con.run(List.of(Task.load("t", api, Mode.OVERWRITE))).orThrow();
    assertThat(values("n + s.x")).isEmpty();
  }

  @Test
  void registersWithDeclaredColumns() {
    reply("[{'day':'2024-02-29'}]");
    con.register("t", api.column("day", "DATE").column("absent", "INT"));
    assertThat(values("concat(day + 1, absent + 1)")).containsExactly("2024-03-01");
  }

  private static MockResponse.Builder page(String json) {
    return new MockResponse.Builder().body(json.replace('\'', '"'));
  }

  private void reply(String... pages) {
    for (String json : pages) {
      server.enqueue(page(json).build());
    }
  }

  private List<String> load(RestSource source, String expression) {
    con.run(List.of(Task.load("t", source, Mode.APPEND))).orThrow();
    return values(expression);
  }

  private List<String> values(String expression) {
    return con.sql("SELECT (" + expression + ")::VARCHAR FROM t ORDER BY 1").list(String.class);
  }

  private void fails(RestSource source, String message) {
    assertThatThrownBy(() -> con.run(List.of(Task.load("t", source, Mode.APPEND))).orThrow())
        .hasMessageContaining(message);
    assertThat(con.tables()).isEmpty();
  }

  private List<String> targets() throws InterruptedException {
    List<String> targets = new ArrayList<>();
    for (int i = 0; i < server.getRequestCount(); i++) {
      targets.add(server.takeRequest().getTarget());
    }
    return targets;
  }
}
