package io.tealrun.internal.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.Pipeline;
import io.tealrun.RunResult;
import io.tealrun.TealrunException;
import io.tealrun.Webhook;
import io.tealrun.internal.http.WebhookPost;
import io.tealrun.internal.util.Interrupts;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Redaction;
import io.tealrun.internal.util.Secrets;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells a pipeline's webhooks how a run ended. Nothing that happens here changes the result. */
public record Notices(Pipeline pipeline, Consumer<String> warn) {
  public RunResult around(Supplier<RunResult> run) {
    RunResult result;
    try {
      result = run.get();
    } catch (TealrunException nothingRan) {
      send(
          () -> Json.object().put("succeeded", false).put("error", text(nothingRan)),
          /* succeeded= */ false);
      throw nothingRan;
    }
    send(() -> ResultJson.of(result, Notices::text), result.succeeded());
    return result;
  }

  /** Rows stay on this machine. */
  static String text(TealrunException error) {
    return Redaction.hideCredentials(Errors.withoutData(error));
  }

  private void send(Supplier<ObjectNode> body, boolean succeeded) {
    // A cancelled run is worth a notice too.
    Interrupts.runCleared(() -> post(body, succeeded));
  }

  private void post(Supplier<ObjectNode> body, boolean succeeded) {
    for (Webhook webhook : pipeline.webhooks()) {
      try {
        if (!succeeded || !webhook.onlyOnFailure()) {
          WebhookPost.send(
              webhook.url(),
              webhook.headers(),
              Json.print(body.get().put("pipeline", pipeline.name().orElse(null))));
        }
      } catch (IOException | RuntimeException e) {
        warn.accept(Secrets.mask("Could not notify " + webhook + ": " + e.getMessage()));
      }
    }
  }
}
