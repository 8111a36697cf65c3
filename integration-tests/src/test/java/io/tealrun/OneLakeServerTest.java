package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tealrun.onelake.Item;
import io.tealrun.onelake.Tokens;
import io.tealrun.onelake.Workspace;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other tests prove little unless the test server is as strict as OneLake. */
class OneLakeServerTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Duration HOUR = Duration.ofHours(1);

  @RegisterExtension final TestOneLake lake = new TestOneLake();

  @ParameterizedTest
  @CsvSource({
    "owner, PUT, Analytics/Sales.Lakehouse/Files/a?resource=file, 201",
    "owner, PUT, WORKSPACE/ITEM/Files/a?resource=file, 201",
    "owner, PUT, WORKSPACE/Sales.Lakehouse/Files/a?resource=file, 400",
    "owner, PUT, Analytics/Sales.Lakehouse/Tables?resource=directory, 400",
    "owner, PUT, Analytics/Sales.Lakehouse/Other/a?resource=file, 400",
    "owner, DELETE, Analytics/Sales.Lakehouse/Files?recursive=true, 400",
    "owner, HEAD, Analytics/Sales.Lakehouse/Files?action=getAccessControl, 400",
    "owner, HEAD, Analytics/Absent.Lakehouse/Files, 404",
    "owner, HEAD, Analytics/Stock.Warehouse/Tables, 200",
    "owner, PUT, Analytics/Stock.Warehouse/Tables/dbo/t?resource=directory, 403",
    "viewer, HEAD, Analytics/Sales.Lakehouse/Files, 200",
    "viewer, PUT, Analytics/Sales.Lakehouse/Files/a?resource=file, 403",
    "stranger, HEAD, Analytics/Sales.Lakehouse/Files, 403"
  })
  void answersAsSpecified(String identity, String method, String path, int status)
      throws Exception {
    lake.workspace.grant("viewer", Workspace.Role.READER).add("Stock", Item.Kind.WAREHOUSE);
    String token = lake.server.tokens().issue(identity, Tokens.STORAGE, HOUR);
    String spelled =
        path.replace("WORKSPACE", lake.workspace.id()).replace("ITEM", lake.lakehouse.id());

    assertThat(send(token, method, spelled).statusCode()).isEqualTo(status);
  }

  @Test
  void aTokenMustBeKnownUnexpiredAndForThatApi() throws Exception {
    Tokens tokens = lake.server.tokens();
    for (String token :
        List.of(
            "unknown",
            tokens.issue("owner", Tokens.FABRIC, HOUR.negated()),
            tokens.issue("owner", Tokens.STORAGE, HOUR))) {
      assertThat(send(token, "GET", "v1/workspaces").statusCode()).isEqualTo(401);
    }
    assertThat(send(tokens.issue("owner", Tokens.FABRIC, HOUR), "GET", "v1/workspaces").body())
        .contains("Analytics");
  }

  @Test
  void aListingStartsAtTheNameInItsTokenAndEndsWithItsPage() throws Exception {
    Stream.of("a", "b", "c", "d").forEach(name -> lake.lakehouse.put("Files/" + name, new byte[0]));
    String start = Base64.getEncoder().encodeToString("12 0 b".getBytes(UTF_8));

    HttpResponse<String> page =
        send(
            lake.server.tokens().issue("owner", Tokens.STORAGE, HOUR),
            "GET",
            "Analytics?resource=filesystem&directory=Sales.Lakehouse/Files&maxResults=2&continuation="
                + start);

    assertThat(new ObjectMapper().readTree(page.body()).findValuesAsText("name"))
        .containsExactly("Sales.Lakehouse/Files/b", "Sales.Lakehouse/Files/c");
    assertThat(page.headers().firstValue("x-ms-continuation")).isPresent();
  }

  private HttpResponse<String> send(String token, String method, String path) throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(lake.server.endpoint() + "/" + path))
            .header("Authorization", "Bearer " + token)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
