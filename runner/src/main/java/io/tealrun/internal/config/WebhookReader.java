package io.tealrun.internal.config;

import io.tealrun.Webhook;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a pipeline file's {@code notify}. */
final class WebhookReader {
  private WebhookReader() {}

  static Webhook read(YamlValue value) {
    YamlMap notify = value.map();
    notify.allowOnly(List.of("url", "headers", "on"));
    String url = notify.require("url", "Say where to post the result.").freeText();
    Webhook always =
        notify.addEntries("headers", YamlValue::freeText, Webhook.to(url), Webhook::header);
    var choices = new TreeMap<>(Map.of("always", always, "failure", always.onFailure()));
    return notify.get("on").map(on -> on.choice(choices)).orElse(always);
  }
}
