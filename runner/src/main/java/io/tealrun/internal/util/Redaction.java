package io.tealrun.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells by its form what may be a credential, and keeps it out of text that is shown or stored.
 * {@link Secrets} does the same for the values that were read from the environment.
 */
public final class Redaction {
  /** Finds, in a name, a word which says that its value is a credential. */
  public static final Pattern TELLING_NAME =
      Pattern.compile(
          "(?i:secret|password|passwd|token|credential|connection_string|authorization|signature"
              + "|(?:access|api|account|footer|parquet|encryption|private)[_-]?key"
              + "|(?<![a-z])(?:sas|sig|pwd)(?![a-z]))");

  /** A group is the name before a value, which may stay. */
  private static final Pattern IN_TEXT =
      Pattern.compile(
          String.join(
              "|",
              // A URL's user, except that of abfss, which is a container.
              "(?<=://)[^/\\s'@:]++:[^/\\s']+(?=@)|(?<=(?i:https?)://)[^/\\s'@]++(?=@)",
              "(?<=[?&])([\\w.%-]++=)[^&\\s']++",
              // A part of a connection string, or a header.
              "(" + TELLING_NAME.pattern() + "=)[^;&\\s']++",
              "(\\bBearer )[\\w.~+/=-]++"));

  private static final Pattern WEB_URL =
      Pattern.compile("(?i)(https?://)(?:[^\\s/'\"]*@)?([^\\s?'\"]*)(?:\\?[^\\s'\"]*)?");
  private static final Pattern TOKEN = Pattern.compile("eyJ[\\w.=-]+|(?<=sig=|Bearer )[^&\\s]+");

  private static final Pattern JDBC_USER =
      Pattern.compile("^(jdbc:(?:[\\w-]+:)+?(?://|(?<=thin:|oci:)))((?:(?![?;&]\\w+=).)*)@");
  private static final Pattern JDBC_OPTIONS = Pattern.compile("(?s)[?;].*|[(:/,]?\\w+=.*");
  private static final Pattern JDBC_PLACE =
      Pattern.compile("(?i)[?;&](?:database(?:Name)?|db|(?:current)?schema)=[\\w.-]+");
  private static final String JDBC_SECRET_NAME =
      "(?i)[\\w.]*(?:pass|pwd|secret|token|key|credential)[\\w.]*";
  private static final Pattern JDBC_SECRET =
      Pattern.compile(JDBC_SECRET_NAME + "=(?:\\{(.*?)}|([^&;]*))");

  private Redaction() {}

  /** Hides passwords and query values in URLs, keys in connection strings, and bearer tokens. */
  public static String hideCredentials(String text) {
    return IN_TEXT.matcher(text).replaceAll("$1$2$3…");
  }

  /** Drops the user and the query of each HTTP URL in a text. */
  public static String stripWebUrls(String text) {
    return WEB_URL.matcher(text).replaceAll("$1$2");
  }

  /** Hides JSON web tokens, bearer tokens and the signatures of URLs. */
  public static String hideTokens(String text) {
    return TOKEN.matcher(text).replaceAll("***");
  }

  /** A JDBC URL without its user, and with only the options that choose a database or schema. */
  public static String jdbcAddress(String url) {
    String bare = JDBC_USER.matcher(url).replaceFirst("$1");
    var address = new StringBuilder(JDBC_OPTIONS.matcher(bare).replaceFirst(""));
    JDBC_PLACE.matcher(bare).results().forEach(option -> address.append(option.group()));
    return address.toString();
  }

  /** A JDBC driver's message, without the credentials that it was given and may repeat. */
  public static String jdbcMessage(String message, String url, Map<String, String> properties) {
    List<String> secrets = new ArrayList<>();
    properties.forEach(
        (name, value) -> {
          if (name.matches(JDBC_SECRET_NAME)) {
            secrets.addAll(List.of(value, URLEncoder.encode(value, UTF_8)));
          }
        });
    JDBC_SECRET
        .matcher(url)
        .results()
        .map(option -> option.group(option.group(1) == null ? 2 : 1))
        .forEach(value -> secrets.addAll(List.of(value, decoded(value))));
    JDBC_USER
        .matcher(url)
        .results()
        .map(user -> user.group(2).replaceFirst("^[^:/]*[:/]", ""))
        .forEach(value -> secrets.addAll(List.of(value, decoded(value))));
    secrets.removeIf(String::isEmpty);
    secrets.sort(Comparator.comparing(String::length).reversed());
    String text = message.replace(url, jdbcAddress(url));
    for (String secret : secrets) {
      text = text.replace(secret, "…");
    }
    return text;
  }

  private static String decoded(String value) {
    return URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
