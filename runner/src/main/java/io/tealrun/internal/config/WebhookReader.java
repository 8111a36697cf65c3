package io.tealrun.internal.config;

import io.tealrun.TealrunException;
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
    Map<String, String> headers = notify.texts("headers", YamlValue::freeText);
    String url = notify.require("url", "Say where to post the result.").freeText();
    boolean onlyOnFailure =
        notify
            .get("on")
            .map(on -> on.choice(new TreeMap<>(Map.of("always", false, "failure", true))))
            .orElse(false);
    try {
      return new Webhook(url, headers, onlyOnFailure);
    } catch (TealrunException e) {
      throw value.error(String.valueOf(e.getMessage()));
    }
  }
}
