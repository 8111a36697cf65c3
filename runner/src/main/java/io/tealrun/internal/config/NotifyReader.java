package io.tealrun.internal.config;

import io.tealrun.Mail;
import io.tealrun.Pipeline;
import io.tealrun.Webhook;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a pipeline file's {@code notify}: a webhook, a mail, or a list of them. */
final class NotifyReader {
  private static final List<String> WEBHOOK_KEYS = List.of("url", "headers", "on");
  private static final List<String> MAIL_KEYS =
      List.of("to", "from", "host", "port", "tls", "user", "password", "on");
  private static final Map<String, Mail.Tls> TLS =
      new TreeMap<>(
          Map.of(
              "starttls", Mail.Tls.STARTTLS, "implicit", Mail.Tls.IMPLICIT, "none", Mail.Tls.NONE));
  private static final Map<String, Boolean> ONLY_ON_FAILURE =
      new TreeMap<>(Map.of("always", false, "failure", true));

  private NotifyReader() {}

  /** The pipeline, notifying each target. */
  static Pipeline read(Pipeline pipeline, YamlValue notify) {
    Pipeline notifying = pipeline;
    for (YamlValue target : itemsOf(notify)) {
      notifying = add(target, notifying);
    }
    return notifying;
  }

  private static Pipeline add(YamlValue target, Pipeline pipeline) {
    YamlMap keys = target.map();
    if (keys.get("to").isPresent()) {
      return target.locating(() -> pipeline.notifying(mail(keys)));
    } else if (keys.get("url").isPresent()) {
      return target.locating(() -> pipeline.notifying(webhook(keys)));
    }
    keys.allowOnly(Stream.concat(WEBHOOK_KEYS.stream(), MAIL_KEYS.stream()).distinct().toList());
    throw target.error(
        "'url' is missing. Say where to post the result, or with 'to' whom to mail.");
  }

  private static Webhook webhook(YamlMap keys) {
    keys.allowOnly(WEBHOOK_KEYS);
    Webhook bare = Webhook.to(keys.get("url").orElseThrow().freeText());
    Webhook webhook = keys.addEntries("headers", YamlValue::freeText, bare, Webhook::header);
    return onlyOnFailure(keys) ? webhook.onFailure() : webhook;
  }

  private static Mail mail(YamlMap keys) {
    keys.allowOnly(MAIL_KEYS);
    YamlValue to = keys.get("to").orElseThrow();
    Mail mail = to.locating(() -> Mail.to(addresses(to)));
    mail = keys.set(mail, "from", YamlValue::freeText, Mail::from);
    mail = keys.set(mail, "host", YamlValue::freeText, Mail::host);
    mail = keys.set(mail, "port", YamlValue::positiveInt, Mail::port);
    mail = keys.set(mail, "tls", value -> value.choice(TLS), Mail::tls);
    mail = keys.set(mail, "user", YamlValue::freeText, Mail::user);
    mail = keys.set(mail, "password", YamlValue::freeText, Mail::password);
    return onlyOnFailure(keys) ? mail.onFailure() : mail;
  }

  /** Commas let one parameter or variable hold several. */
  private static List<String> addresses(YamlValue to) {
    return itemsOf(to).stream()
        .flatMap(item -> Stream.of(item.freeText().split(",", -1)))
        .map(String::strip)
        .toList();
  }

  private static boolean onlyOnFailure(YamlMap keys) {
    return keys.get("on").map(on -> on.choice(ONLY_ON_FAILURE)).orElse(false);
  }

  private static List<YamlValue> itemsOf(YamlValue oneOrList) {
    return oneOrList.isList() ? oneOrList.list() : List.of(oneOrList);
  }
}
