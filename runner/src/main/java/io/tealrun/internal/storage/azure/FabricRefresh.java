package io.tealrun.internal.storage.azure;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.azure.RestClient.Answer;
import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** Has Fabric take in what was written to a lakehouse, and waits until it has. */
public final class FabricRefresh {
  private static final Duration LONGEST = Duration.ofHours(6);
  private static final Retry POLLS =
      new Retry(Retry.UNLIMITED, Duration.ofMillis(200), Duration.ofSeconds(20));
  private static final Pattern LAST_SEGMENT = Pattern.compile("/([\\w-]+)/?(?:\\?.*)?$");

  /** Power BI's word for a refresh that has not ended. */
  private static final String UNDER_WAY = "Unknown";

  private final FabricApi api;
  private final FabricItem lakehouse;
  private final Instant deadline = Instant.now().plus(LONGEST);

  FabricRefresh(FabricItem lakehouse) {
    this.api = lakehouse.api();
    this.lakehouse = lakehouse;
  }

  /** Gives what was done, or throws with each table that failed. */
  public String sqlEndpoint() throws IOException {
    RestClient rest = signedIn(api.fabric());
    FabricNameResolver.Address ids = lakehouse.ids();
    String home = "workspaces/" + ids.workspace();
    String endpoint =
        get(rest, api.fabricUrl(home + "/lakehouses/" + ids.item()))
            .at("/properties/sqlEndpointProperties/id")
            .asText("");
    if (endpoint.isEmpty()) {
      throw new TealrunException(
          lakehouse.name()
              + " has no SQL endpoint yet. Fabric makes one soon after the lakehouse.");
    }
    Answer started =
        post(rest, api.fabricUrl(home + "/sqlEndpoints/" + endpoint + "/refreshMetadata"), "{}");
    JsonNode result =
        started.status() == 202 ? resultOf(rest, "operations/" + idOf(started)) : started.json();
    JsonNode tables = result.isArray() ? result : result.path("value");
    if (!tables.isArray()) {
      throw new TealrunException("Fabric did not say which tables its SQL endpoint has refreshed.");
    }
    // NotRun is for a table that had not changed.
    String failures =
        tables
            .valueStream()
            .filter(table -> !Set.of("Success", "NotRun").contains(table.path("status").asText()))
            .map(table -> "\n" + table.path("tableName").asText() + ": " + errorIn(table))
            .collect(joining());
    if (!failures.isEmpty()) {
      throw new TealrunException("The SQL endpoint could not refresh these tables:" + failures);
    }
    return "the SQL endpoint refreshed %s of %s tables"
        .formatted(
            tables.findValuesAsText("status").stream().filter("Success"::equals).count(),
            tables.size());
  }

  private JsonNode resultOf(RestClient rest, String operation) throws IOException {
    JsonNode ended =
        await(
            rest,
            api.fabricUrl(operation),
            state ->
                Set.of("NotStarted", "Running", "Undefined")
                    .contains(state.path("status").asText()));
    if (!ended.path("status").asText().equals("Succeeded")) {
      throw new TealrunException("The SQL endpoint's refresh failed: " + errorIn(ended));
    }
    return get(rest, api.fabricUrl(operation + "/result"));
  }

  private static String errorIn(JsonNode failed) {
    String reason =
        AzureException.reason(
            failed.at("/error/errorCode").asText(), failed.at("/error/message").asText(), "");
    return reason.isEmpty() ? "its status is '" + failed.path("status").asText() + "'" : reason;
  }

  /** Gives what was done, or throws with the model's own messages. */
  public String semanticModel(String name) throws IOException {
    RestClient rest = signedIn(api.powerBi());
    FabricNameResolver.Address ids = lakehouse.sibling(name + ".SemanticModel").ids();
    String refreshes = "groups/%s/datasets/%s/refreshes".formatted(ids.workspace(), ids.item());
    Answer started = POLLS.call(() -> start(rest, refreshes));
    JsonNode ended =
        await(
            rest,
            api.powerBiUrl(refreshes + "/" + idOf(started)),
            state ->
                Set.of(UNDER_WAY, "NotStarted", "InProgress")
                    .contains(state.path("status").asText()));
    if (ended.path("status").asText().equals("Completed")) {
      return "semantic model " + name + " is refreshed";
    }
    Stream<String> tables =
        ended
            .path("objects")
            .valueStream()
            .filter(object -> !object.path("status").asText().equals("Completed"))
            .map(object -> object.path("table").asText() + ": " + object.path("status").asText());
    Stream<String> messages =
        Stream.concat(
            ended.path("messages").findValuesAsText("message").stream(),
            ended.findValuesAsText("serviceExceptionJson").stream());
    throw new TealrunException(
        "The refresh of semantic model %s ended as '%s'.%s"
            .formatted(
                name,
                ended.path("status").asText(),
                Stream.concat(tables, messages)
                    .distinct()
                    .map(line -> "\n" + line)
                    .collect(joining())));
  }

  /**
   * A model takes one refresh at a time, and one that is under way may have missed the last writes.
   */
  private Answer start(RestClient rest, String refreshes) throws IOException {
    try {
      return post(rest, api.powerBiUrl(refreshes), "{\"type\": \"full\"}");
    } catch (AzureException e) {
      if (e.status() != 400 && e.status() != 409) {
        throw e;
      } else if (get(rest, api.powerBiUrl(refreshes + "?$top=1"))
          .at("/value/0/status")
          .asText()
          .equals(UNDER_WAY)) {
        throw again();
      }
      // The other may just have ended.
      return post(rest, api.powerBiUrl(refreshes), "{\"type\": \"full\"}");
    }
  }

  private JsonNode await(RestClient rest, HttpUrl url, Predicate<JsonNode> isUnderWay)
      throws IOException {
    return POLLS.call(
        () -> {
          JsonNode state = get(rest, url);
          if (isUnderWay.test(state)) {
            throw again();
          }
          return state;
        });
  }

  private RuntimeException again() {
    var late =
        new TealrunException(
            "The refresh has not ended after "
                + LONGEST.toHours()
                + " hours. Look at it in Fabric.");
    return Instant.now().isAfter(deadline) ? late : Retry.after(late);
  }

  /** Only the id is taken from the answer's Location, which could name any host. */
  private static String idOf(Answer started) throws AzureException {
    Matcher id = LAST_SEGMENT.matcher(requireNonNullElse(started.headers().get("Location"), ""));
    if (!id.find()) {
      throw new AzureException("Fabric started the refresh, but did not say where to follow it.");
    }
    return id.group(1);
  }

  private static RestClient signedIn(Optional<RestClient> client) {
    return client.orElseThrow(
        () ->
            new TealrunException(
                "A refresh goes through Fabric's REST API, which takes no storage token. Sign in with a credential or az login."));
  }

  private static JsonNode get(RestClient rest, HttpUrl url) throws IOException {
    return rest.exchange(url.toString(), new Request.Builder().url(url)).json();
  }

  private static Answer post(RestClient rest, HttpUrl url, String json) throws IOException {
    return rest.exchange(
        url.toString(),
        new Request.Builder()
            .url(url)
            .post(RequestBody.create(json, MediaType.get("application/json"))));
  }
}
