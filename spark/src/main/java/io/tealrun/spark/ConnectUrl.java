package io.tealrun.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.TealrunException;
import io.tealrun.internal.http.WebAddress;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Spark Connect server's address, as {@code sc://host:port/;use_ssl=true;token=…}.
 *
 * @param headers those of every call, which hold any token
 */
record ConnectUrl(
    String host, int port, boolean usesTls, String user, Map<String, String> headers) {
  private static final int DEFAULT_PORT = 15002;
  private static final int HIGHEST_PORT = 65535;
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?i)sc://(?<host>[\\w.-]+|\\[[\\p{XDigit}:]+])(?::(?<port>\\d{1,5}))?/?(?<options>(?:;[\\w.-]+=(?:[^;%]|%\\p{XDigit}{2})*+)*+);?");

  static ConnectUrl parse(String url) {
    Matcher parts = SHAPE.matcher(url);
    if (!parts.matches() || port(parts) > HIGHEST_PORT) {
      throw new TealrunException(
          "Spark's URL is not valid. It should look like sc://host:15002/;use_ssl=true;token=….");
    }
    Map<String, String> options = new HashMap<>();
    Arrays.stream(parts.group("options").split(";"))
        .skip(1)
        .map(option -> option.split("=", 2))
        .forEach(
            pair ->
                options.put(
                    pair[0].toLowerCase(Locale.ROOT),
                    URLDecoder.decode(pair[1].replace("+", "%2B"), UTF_8)));
    String host = parts.group("host");
    String tls = Optional.ofNullable(options.remove("use_ssl")).orElse("false");
    if (!tls.matches("(?i)true|false") || options.containsKey("session_id")) {
      throw new TealrunException(
          "In Spark's URL, use_ssl is true or false, and there is no session_id: a run has a session of its own.");
    }
    Optional<String> token = Optional.ofNullable(options.remove("token"));
    token.ifPresent(text -> options.put("authorization", "Bearer " + text));
    String user = Optional.ofNullable(options.remove("user_id")).orElse("tealrun");
    return new ConnectUrl(
        host,
        port(parts),
        // A token never crosses a network in the clear.
        Boolean.parseBoolean(tls) || (token.isPresent() && !isLoopback(host)),
        user,
        Map.copyOf(options));
  }

  private static boolean isLoopback(String host) {
    return WebAddress.isLoopback(host.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", ""));
  }

  private static int port(Matcher parts) {
    return parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port"));
  }

  @Override
  public String toString() {
    return "Spark at sc://" + host + ":" + port;
  }
}
