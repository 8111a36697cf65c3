package io.tealrun;

import java.util.HashMap;
import java.util.Map;

/** Where a run's result is posted as JSON. Immutable. */
public record Webhook(String url, Map<String, String> headers, boolean onlyOnFailure) {
  public Webhook {
    headers = Map.copyOf(headers);
    Runner.get().checkWebhook(url, headers);
  }

  /** Is told of every run's end. Plain http is accepted for this machine only. */
  public static Webhook to(String url) {
    return new Webhook(url, Map.of(), false);
  }

  public Webhook header(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Webhook(url, more, onlyOnFailure);
  }

  /** Is told only of runs that fail. */
  public Webhook onFailure() {
    return new Webhook(url, headers, true);
  }

  /** Only the host, because a webhook's path is often its secret. */
  @Override
  public String toString() {
    return "the webhook at " + Runner.get().host(url);
  }
}
