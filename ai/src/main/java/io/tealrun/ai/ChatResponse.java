package io.tealrun.ai;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tealrun.internal.http.HttpClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.Response;
import okio.BufferedSource;

/**
 * A response of the chat completions API, read whole.
 *
 * @param body missing if it is not JSON
 */
record ChatResponse(int status, Headers headers, JsonNode body) {
  private static final int MAX_BYTES = 4 << 20;

  /** The statuses by which a service turns down one prompt, as too long or against its policy. */
  private static final Set<Integer> ABOUT_THE_PROMPT = Set.of(400, 413, 422);

  /** The codes of errors that some services give one of those statuses, whatever the prompt. */
  private static final Set<String> ABOUT_THE_MODEL =
      Set.of("model_not_found", "invalid_api_key", "insufficient_quota");

  static ChatResponse read(Response response) throws IOException {
    BufferedSource source = response.body().source();
    if (source.request(MAX_BYTES + 1L)) {
      throw new RowFailure("The reply is larger than " + (MAX_BYTES >> 20) + " MB.");
    }
    return new ChatResponse(response.code(), response.headers(), parse(source.readByteArray()));
  }

  private static JsonNode parse(byte[] body) {
    try {
      return Output.STRICT_JSON.readValue(body);
    } catch (IOException | NumberFormatException e) {
      return MissingNode.getInstance();
    }
  }

  /** OpenAI has the same status for an account without credit, which no pause will mend. */
  boolean isRateLimited() {
    return status == 429 && !errorCode().equals("insufficient_quota");
  }

  /** What a portal or a sign-in page gives, where an API was expected. */
  boolean isWebPage() {
    return requireNonNullElse(headers.get("Content-Type"), "").startsWith("text/html")
        && body.isMissingNode();
  }

  boolean isCompletion() {
    return body.at("/choices/0").isObject();
  }

  /** 501 is from a server that takes no such requests at all. */
  boolean isTransient() {
    return status == 408 || (status >= 500 && status != 501);
  }

  /** Whether it is an error that other prompts may not meet, unlike that of a wrong option. */
  boolean rejectsPrompt() {
    String field = body.at("/error/param").asText("");
    return ABOUT_THE_PROMPT.contains(status)
        && field.matches("|(messages|prompt|input).*")
        && !ABOUT_THE_MODEL.contains(errorCode());
  }

  private String errorCode() {
    return body.at("/error/code").asText();
  }

  Optional<Duration> retryAfter() {
    String millis = headers.get("retry-after-ms");
    return millis != null && millis.matches("[0-9]{1,18}")
        ? Optional.of(Duration.ofMillis(Long.parseLong(millis)))
        : HttpClient.retryAfter(headers);
  }

  /** What the service says of an error; empty if nothing. */
  String errorMessage() {
    return Stream.of("/error/message", "/error", "/message", "/0/error/message")
        .map(body::at)
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst()
        .orElse("");
  }

  /**
   * What the model has said.
   *
   * @throws RowFailure unless it has answered, and come to the end by itself
   */
  String content() {
    JsonNode choice = body.at("/choices/0");

    String refusal = choice.at("/message/refusal").asText("");
    if (!refusal.isEmpty()) {
      throw new RowFailure("The model refused to answer.", refusal);
    }
    String ending = choice.path("finish_reason").asText("");
    JsonNode content = choice.at("/message/content");
    return switch (ending) {
      case "stop" -> content.isTextual() ? content.asText() : "";
      case "length" -> throw new RowFailure("The answer was cut short at the limit on tokens.");
      case "content_filter" ->
          throw new RowFailure("The service's content filter withheld the answer.");
      default ->
          throw new RowFailure(
              "The reply does not say that the answer is complete.",
              "its finish_reason is '" + ending + "'");
    };
  }
}
