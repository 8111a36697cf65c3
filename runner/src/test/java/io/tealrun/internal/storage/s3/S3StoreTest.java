package io.tealrun.internal.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.storage.InDoubtException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers that an emulator cannot be made to give. */
class S3StoreTest {
  private static final String TOKEN = "secret-session-token";
  private static final int SDK_ATTEMPTS = 4;

  private final MockWebServer server = new MockWebServer();
  private final Queue<MockResponse> answers = new java.util.concurrent.ConcurrentLinkedQueue<>();
  private final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();
  private Store store;
  private Location file;

  @BeforeEach
  void start() throws IOException {
    server.setDispatcher(
        new mockwebserver3.Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            requests.add(request);
            MockResponse answer = requireNonNullElse(answers.poll(), status(418).build());
            String firstWrite = requests.get(0).getHeaders().get("x-amz-meta-tealrun-write");
            return "ours".equals(answer.getHeaders().get("x-amz-meta-tealrun-write"))
                ? writtenBy(firstWrite).build()
                : answer;
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
    store =
        S3Settings.DEFAULTS
            .withEndpoint("http://127.0.0.1:" + server.getPort())
            .withRegion("eu-north-1")
            .withKeys(new S3Settings.Keys("id", "secret-key", Optional.of(TOKEN)))
            .open();
    file = store.locate("s3://lake/log/1.json");
  }

  @AfterEach
  void stop() {
    store.close();
    server.close();
  }

  @Test
  void createIsOneConditionalPut() throws IOException {
    answer(status(200));
    create();
    assertThat(header("If-None-Match")).containsExactly("*");
    assertThat(requests.get(0).getTarget()).isEqualTo("/lake/log/1.json");
  }

  @Test
  void aConflictIsTriedAgainUntilTheRivalHasWon() {
    answer(
        error(409, "ConditionalRequestConflict"),
        error(412, "PreconditionFailed"),
        writtenBy("rival"));
    assertThatThrownBy(this::create).isInstanceOf(FileAlreadyExistsException.class);
    assertThat(header("If-None-Match")).containsExactly("*", "*", null);
  }

  @Test
  void aPutWhoseAnswerWasLostIsRecognized() throws IOException {
    answer(unanswered(), error(412, "PreconditionFailed"), writtenBy("ours"));
    create();
    assertThat(requests)
        .extracting(RecordedRequest::getMethod)
        .containsExactly("PUT", "PUT", "HEAD");
  }

  @Test
  void aPutThatIsNeverAnsweredIsInDoubt() {
    IntStream.range(0, SDK_ATTEMPTS).forEach(unused -> answer(unanswered()));
    answer(status(404));
    assertThatThrownBy(this::create).isInstanceOf(InDoubtException.class);
  }

  @Test
  void aRefusalDoesNotEndTheDoubtAboutAnEarlierPut() {
    answer(unanswered(), error(400, "ExpiredToken"), status(404));
    assertThatThrownBy(this::create).isInstanceOf(InDoubtException.class);
  }

  @Test
  void aPlainRefusalIsNotInDoubt() {
    answer(error(403, "AccessDenied"));
    assertThatThrownBy(this::create)
        .isExactlyInstanceOf(IOException.class)
        .hasMessageContaining("s3:PutObject");
  }

  @ParameterizedTest
  @CsvSource({
    "401,Unauthorized,credentials are wrong",
    "403,SignatureDoesNotMatch,credentials are wrong",
    "400,ExpiredToken,have expired",
    "403,AccessDenied,s3:ListBucket",
    "404,NoSuchBucket,the bucket lake does not exist"
  })
  void aRefusalIsAdviceAndNeverAbsence(int status, String code, String advice) {
    answer(status(status), error(status, code));
    assertThatThrownBy(file::status)
        .isExactlyInstanceOf(IOException.class)
        .hasMessageContainingAll("s3://lake/log/1.json", advice)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void aCutDownloadIsAskedForAgainAndCopiedOnce() throws IOException {
    answer(
        range("cd").setHeader("Content-Length", 4).onResponseEnd(new SocketEffect.CloseSocket()),
        range("cdef"));
    var out = new ByteArrayOutputStream();
    file.download(new Location.Entry(file, false, 9, Instant.EPOCH, "\"v1\""), 2, 4, out);
    assertThat(out.toString(UTF_8)).isEqualTo("cdef");
    assertThat(header("Range")).containsExactly("bytes=2-5", "bytes=2-5");
    assertThat(header("If-Match")).containsOnly("\"v1\"");
  }

  @Test
  void aDownloadFailsIfTheObjectIsShorterThanWasKnown() {
    answer(range("cdef"));
    var known = new Location.Entry(file, false, 12, Instant.EPOCH, "");
    assertThatThrownBy(() -> file.download(known, 2, 10, new ByteArrayOutputStream()))
        .hasMessageContaining("ends at byte 9, and should reach 12");
  }

  @Test
  void aListingStartsNearTheFirstNameAndFollowsPages() throws IOException {
    answer(
        page(
            "<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>",
            "11",
            "12"),
        page("<CommonPrefixes><Prefix>log/13/</Prefix></CommonPrefixes>", "14"));
    assertThat(store.locate("s3://lake/log/").listFrom("12"))
        .extracting(entry -> entry.location().name() + (entry.isFolder() ? "/" : ""))
        .containsExactly("12", "13/", "14");
    assertThat(requests.get(0).getUrl().queryParameter("start-after")).isEqualTo("log/1");
    assertThat(requests.get(1).getUrl().queryParameter("continuation-token")).isEqualTo("t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3://id:hunter2@lake/a", "s3://lake/a?s3_secret_access_key=hunter2"})
  void credentialsInAUrlAreRefusedUnprinted(String url) {
    assertThatThrownBy(() -> store.locate(url))
        .hasMessageContaining("not in the URL")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aLogMaySpellTheSchemeEitherWayButNotLeaveItsTable() {
    Location table = store.locate("s3://lake/t");
    assertThat(table.at(URI.create("s3a://lake/t/a%20b")).url()).isEqualTo("s3://lake/t/a b");
    assertThatThrownBy(() -> table.at(URI.create("s3a://lake/u/a")))
        .hasMessageContaining("outside");
    assertThatThrownBy(() -> table.at(URI.create("s3://lake/t/../u"))).hasMessageContaining("'..'");
  }

  private void create() throws IOException {
    file.create(out -> out.write('x'));
  }

  private void answer(MockResponse.Builder... next) {
    Arrays.stream(next).map(MockResponse.Builder::build).forEach(answers::add);
  }

  private List<String> header(String name) {
    return requests.stream().map(request -> request.getHeaders().get(name)).toList();
  }

  private static MockResponse.Builder status(int code) {
    return new MockResponse.Builder().code(code);
  }

  private static MockResponse.Builder error(int status, String code) {
    return status(status)
        .body("<Error><Code>" + code + "</Code><Message>" + TOKEN + "</Message></Error>");
  }

  private static MockResponse.Builder unanswered() {
    return status(200).onResponseStart(new SocketEffect.CloseSocket());
  }

  private static MockResponse.Builder writtenBy(String id) {
    return status(200).setHeader("x-amz-meta-tealrun-write", id);
  }

  private static MockResponse.Builder range(String body) {
    return status(206).setHeader("Content-Range", "bytes 2-5/9").body(body);
  }

  private static MockResponse.Builder page(String more, String... names) {
    String object =
        "<Contents><Key>log/%s</Key><Size>1</Size>"
            + "<LastModified>2024-01-01T00:00:00Z</LastModified></Contents>";
    String objects = Arrays.stream(names).map(object::formatted).collect(joining());
    return status(200).body("<ListBucketResult>" + objects + more + "</ListBucketResult>");
  }
}
