package io.tealrun;

import java.net.URL;
import java.util.Map;

/** Where a run's result is posted as JSON. Immutable. */
public final class Webhook extends ImmutableValue<Webhook> {
  private static final Attribute<String> URL = new Attribute<>("url");
  private static final Attribute<Map<String, String>> HEADERS =
      new Attribute<>("headers", Map.of());
  private static final Attribute<Boolean> ON_FAILURE = new Attribute<>("onFailure", false);

  private Webhook(Map<Attribute<?>, Object> values) {
    super(values, Webhook::new);
  }

  /** Is told of every run's end. Plain http is accepted for this machine only. */
  public static Webhook to(String url) {
    Runner.get().checkWebhook(url, Map.of());
    return new Webhook(Map.of()).with(URL, url);
  }

  public String url() {
    return get(URL);
  }

  public Webhook header(String name, String value) {
    Runner.get().checkWebhook(url(), Map.of(name, value));
    return withEntry(HEADERS, name, value);
  }

  public Map<String, String> headers() {
    return get(HEADERS);
  }

  /** Is told only of runs that fail. */
  public Webhook onFailure() {
    return with(ON_FAILURE, true);
  }

  public boolean onlyOnFailure() {
    return get(ON_FAILURE);
  }

  /** Only the host, because a webhook's path is often its secret. */
  @Override
  public String toString() {
    return "the webhook at " + Runner.get().host(url());
  }
}
