package io.tealrun.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.tealrun.InvalidPipelineException;
import io.tealrun.TealrunBuilder;
import io.tealrun.TealrunDriver;
import io.tealrun.internal.config.ConnectionSettings;
import io.tealrun.internal.jdbc.JdbcConnection;
import io.tealrun.internal.sql.Suggestions;
import java.net.URLDecoder;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Connects by {@code jdbc:tealrun:<workspace>/<lakehouse>?key=value}, with a pipeline file's keys.
 */
final class JdbcUrl {
  private static final String READ_ONLY = "read_only";
  private static final Pattern URL =
      Pattern.compile(TealrunDriver.PREFIX + "([^?]+)[/\\\\]([^?/\\\\]+)/?(?:\\?(.*))?");

  private JdbcUrl() {}

  /** Tools add properties of their own, so only in the URL is an unknown key a mistake. */
  static java.sql.Connection connect(String url, Properties properties) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new InvalidPipelineException(
          "The URL should look like jdbc:tealrun:./lake/retail, with a workspace and a lakehouse.");
    }
    var builder = new ConnectionBuilder();
    properties
        .stringPropertyNames()
        .forEach(key -> apply(key, properties.getProperty(key), builder));
    builder.workspace(parts.group(1)).lakehouse(parts.group(2));
    for (String pair : requireNonNullElse(parts.group(3), "").split("&", -1)) {
      String[] setting = pair.split("=", 2);
      if (!pair.isEmpty()
          && (setting.length < 2 || !apply(setting[0], decoded(setting), builder))) {
        List<String> known =
            Stream.concat(ConnectionSettings.KEYS.stream(), Stream.of(READ_ONLY)).toList();
        throw new InvalidPipelineException(
            "The URL's '%s' is no setting with a value.%s"
                .formatted(setting[0], Suggestions.didYouMean(setting[0], known)));
      }
    }
    return JdbcConnection.owning(builder.build().jdbcTarget());
  }

  private static String decoded(String[] setting) {
    try {
      return URLDecoder.decode(setting[1].replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new InvalidPipelineException("In the URL's " + setting[0] + ", write % as %25.");
    }
  }

  private static boolean apply(String key, String value, TealrunBuilder builder) {
    if (!key.equals(READ_ONLY)) {
      return ConnectionSettings.apply(key, value, builder);
    } else if (value.equalsIgnoreCase("true")) {
      builder.readOnly();
    } else if (!value.equalsIgnoreCase("false")) {
      throw new InvalidPipelineException(READ_ONLY + " must be true or false.");
    }
    return true;
  }
}
