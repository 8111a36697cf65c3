package io.tealrun.internal.source;

import io.tealrun.JdbcSource;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps a database's credentials out of descriptions and errors. */
public final class JdbcSecrets {
  private static final Pattern USER_INFO =
      Pattern.compile("^(jdbc:(?:[\\w-]+:)+?(?://|(?<=thin:|oci:)))((?:(?![?;&]\\w+=).)*)@");
  private static final Pattern OPTIONS = Pattern.compile("(?s)[?;].*|[(:/,]?\\w+=.*");
  private static final String SECRET_NAME =
      "(?i)[\\w.]*(?:pass|pwd|secret|token|key|credential)[\\w.]*";
  private static final Pattern SECRET_OPTION =
      Pattern.compile(SECRET_NAME + "=(?:\\{(.*?)}|([^&;]*))");

  private static final Pattern PLACE_OPTION =
      Pattern.compile("(?i)[?;&](?:database(?:Name)?|db|(?:current)?schema)=[\\w.-]+");

  private JdbcSecrets() {}

  /** The URL without its user, and with only the options that choose a database or schema. */
  public static String address(String url) {
    String bare = USER_INFO.matcher(url).replaceFirst("$1");
    var address = new StringBuilder(OPTIONS.matcher(bare).replaceFirst(""));
    PLACE_OPTION.matcher(bare).results().forEach(option -> address.append(option.group()));
    return address.toString();
  }

  /** A driver's message, without the credentials that it may repeat. */
  static String hiddenIn(String message, JdbcSource source) {
    List<String> secrets = new ArrayList<>();
    source
        .properties()
        .forEach(
            (name, value) -> {
              if (name.matches(SECRET_NAME)) {
                secrets.add(value);
                secrets.add(URLEncoder.encode(value, StandardCharsets.UTF_8));
              }
            });
    SECRET_OPTION
        .matcher(source.url())
        .results()
        .map(option -> option.group(option.group(1) == null ? 2 : 1))
        .forEach(value -> secrets.addAll(List.of(value, decoded(value))));
    USER_INFO
        .matcher(source.url())
        .results()
        .map(user -> user.group(2).replaceFirst("^[^:/]*[:/]", ""))
        .forEach(value -> secrets.addAll(List.of(value, decoded(value))));
    secrets.removeIf(String::isEmpty);
    secrets.sort(Comparator.comparing(String::length).reversed());
    String text = message.replace(source.url(), address(source.url()));
    for (String secret : secrets) {
      text = text.replace(secret, "…");
    }
    return text;
  }

  private static String decoded(String value) {
    return URLDecoder.decode(
        value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
  }
}
