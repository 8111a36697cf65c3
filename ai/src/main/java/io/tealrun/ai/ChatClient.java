package io.tealrun.ai;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.CancelledException;
import io.tealrun.TealrunException;
import io.tealrun.internal.http.HttpClient;
import io.tealrun.internal.http.OneShotJson;
import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Call;
import okhttp3.Response;

/**
 * Asks a model about one prompt at a time, waiting out rate limits and repeating what may pass.
 * Threads may share it; its maker closes it.
 */
final class ChatClient implements AutoCloseable {
  static final String CANCELLED = "The requests to the model were cancelled.";

  /** A model says nothing until its whole answer is ready. */
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  /** A prompt that no working service turns down. */
  static final String TEST_PROMPT = "Hello.";

  private final HttpClient http = new HttpClient(TIMEOUT, TIMEOUT);
  private final Set<Call> underWay = ConcurrentHashMap.newKeySet();
  private final Question question;
  private final Endpoint endpoint;
  private final Throttle throttle;
  private final Usage usage;
  private final Retry retry;

  /** Whether the service has given a completion since it last failed. */
  private volatile boolean working;

  ChatClient(Question question, int retries, Throttle throttle, Usage usage) {
    this.question = question;
    this.endpoint = question.endpoint();
    this.throttle = throttle;
    this.usage = usage;
    this.retry =
        new Retry(retries + 1, Duration.ofMillis(500), Duration.ofSeconds(8), /* jitter= */ 0.25);
  }

  /** A failure that every prompt would meet, such as that of a wrong key, is thrown. */
  Reply ask(String prompt) {
    try {
      return question.output().read(completion(prompt).content());
    } catch (RowFailure e) {
      return new Reply.Failure(endpoint.explain(e.problem(), e.serviceWords()));
    }
  }

  /** An outage, or a setting that the service rejects, is not to be stored as the rows' errors. */
  private ChatResponse completion(String prompt) {
    try {
      return completeWithRetries(prompt);
    } catch (RowFailure e) {
      if (!working && question.output().errorColumn().isPresent()) {
        requireWorking();
      }
      throw e;
    }
  }

  private void requireWorking() {
    try {
      completeWithRetries(TEST_PROMPT);
    } catch (RowFailure e) {
      throw new TealrunException(
          endpoint.explain(
              "%s fails for a test prompt too, so no row is at fault, and nothing was committed. Check the model's settings, or run it again later. %s"
                  .formatted(endpoint, e.problem()),
              e.serviceWords()));
    }
  }

  private ChatResponse completeWithRetries(String prompt) {
    String request = question.body(prompt);
    return retry.get(() -> complete(request), CANCELLED);
  }

  private ChatResponse complete(String request) {
    ChatResponse response = send(request);
    while (response.isRateLimited()) {
      throttle.pause(response.retryAfter());
      response = send(request);
    }
    if (response.status() != 200) {
      throw failureOf(response);
    } else if (response.isWebPage()) {
      throw new TealrunException(endpoint + " answered with a web page. Check the model's url.");
    }
    throttle.accepted();
    usage.add(response.body().path("usage"));
    if (!response.isCompletion()) {
      throw new RowFailure("The reply is not a chat completion.", response.errorMessage());
    }
    working = true;
    return response;
  }

  private RuntimeException failureOf(ChatResponse response) {
    String problem = "The service answered with HTTP " + response.status() + ".";
    if (response.isTransient()) {
      working = false;
      response.retryAfter().ifPresent(pause -> throttle.pause(Optional.of(pause)));
      return Retry.after(new RowFailure(problem, response.errorMessage()));
    } else if (response.rejectsPrompt()) {
      throttle.accepted();
      return new RowFailure(problem, response.errorMessage());
    }
    String refusal = endpoint + " answered with HTTP " + response.status() + ".";
    return new TealrunException(
        switch (response.status()) {
          // Services quote a part of the key here, which masking would not find.
          case 401 -> refusal + " Check the model's api_key.";
          case 301, 302, 303, 307, 308 ->
              refusal + " No redirect is followed, so give the model its final url.";
          case 404 ->
              endpoint.explain(
                  refusal + " Check the model's url and name.", response.errorMessage());
          default -> endpoint.explain(refusal, response.errorMessage());
        });
  }

  private ChatResponse send(String request) {
    throttle.admit();
    var body = new OneShotJson(request.getBytes(UTF_8));
    Call call = http.call(endpoint.post(body));
    underWay.add(call);
    if (Thread.currentThread().isInterrupted()) {
      call.cancel();
    }
    try (Response response = call.execute()) {
      return ChatResponse.read(response);
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException(CANCELLED);
      }
      working = false;
      throw Retry.after(
          body.wasSent()
              ? new RowFailure("The connection broke before the reply was complete.", e.toString())
              : new TealrunException("Cannot reach " + endpoint + ": " + e.getMessage(), e));
    } finally {
      underWay.remove(call);
    }
  }

  /** Ends the requests of threads that have been interrupted, which a socket does not notice. */
  void cancel() {
    underWay.forEach(Call::cancel);
  }

  @Override
  public void close() {
    http.close();
  }
}
