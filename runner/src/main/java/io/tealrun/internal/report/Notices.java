package io.tealrun.internal.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.Mail;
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
import java.util.ServiceConfigurationError;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Tells a pipeline's webhooks and mail recipients how a run ended. Nothing that happens here
 * changes the result.
 */
public record Notices(Pipeline pipeline, Consumer<String> warn) {
  public RunResult around(Supplier<RunResult> run) {
    RunResult result;
    try {
      result = run.get();
    } catch (TealrunException nothingRan) {
      sendFailure(nothingRan);
      throw nothingRan;
    }
    send(
        () -> ResultJson.of(result, Notices::text),
        () -> MailText.of(pipeline, result),
        result.succeeded());
    return result;
  }

  /** Tells them of an error that kept every task from running. */
  public void sendFailure(TealrunException error) {
    send(
        () -> Json.object().put("succeeded", false).put("error", text(error)),
        () -> MailText.of(pipeline, error),
        /* succeeded= */ false);
  }

  /** Rows stay on this machine. */
  static String text(TealrunException error) {
    return Redaction.hideCredentials(Errors.withoutData(error));
  }

  private void send(Supplier<ObjectNode> json, Supplier<MailText> text, boolean succeeded) {
    for (Webhook webhook : pipeline.webhooks()) {
      if (!succeeded || !webhook.onlyOnFailure()) {
        attempt(webhook, () -> post(webhook, json.get()));
      }
    }
    for (Mail mail : pipeline.mails()) {
      if (!succeeded || !mail.onlyOnFailure()) {
        attempt(mail, () -> mail(mail, text.get()));
      }
    }
  }

  private void post(Webhook webhook, ObjectNode json) throws IOException {
    WebhookPost.send(
        webhook.url(),
        webhook.headers(),
        Json.print(json.put("pipeline", pipeline.name().orElse(null))));
  }

  private static void mail(Mail mail, MailText text) throws IOException {
    MailSender.installed().send(mail, text.subject(), text.body());
  }

  private void attempt(Object target, Interrupts.Work<IOException> notice) {
    try {
      // A cancelled run is worth a notice too.
      Interrupts.runCleared(notice);
    } catch (IOException | RuntimeException | LinkageError | ServiceConfigurationError e) {
      // The two errors are those of an application with another version of the mail library.
      warn.accept(Secrets.mask("Could not notify " + target + ": " + e.getMessage()));
    }
  }
}
