package io.tealrun.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tealrun.InvalidPipelineException;
import io.tealrun.TealrunException;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values taken from the environment as secrets, to be kept out of all that tealrun says or
 * stores. Like the environment itself, they are the whole process's.
 */
public final class Secrets {
  /** A shorter value, such as a port, would also match parts of ordinary words and numbers. */
  private static final int DISTINCTIVE_LENGTH = 8;

  private static final String MASK = "***";

  private static final Set<String> SPELLINGS = new HashSet<>();
  private static volatile @Nullable Pattern any;

  private Secrets() {}

  /** The variable's value, which is masked from now on; empty if it is not set. */
  public static synchronized Optional<String> fromEnvironment(String name) {
    Optional<String> found =
        Optional.ofNullable(System.getenv(name))
            .map(String::strip)
            .filter(value -> !value.isEmpty());
    found.ifPresent(
        value -> {
          String inUrl = URLEncoder.encode(value, UTF_8);
          SPELLINGS.addAll(
              List.of(
                  value,
                  value.replace("'", "''"),
                  value.replace("\"", "\"\""),
                  value.replace("\\", "\\\\").replace("'", "\\'"),
                  inUrl,
                  inUrl.replace("+", "%20")));
          any =
              Pattern.compile(
                  SPELLINGS.stream()
                      .sorted(Comparator.comparingInt(String::length).reversed())
                      .map(
                          text ->
                              text.length() < DISTINCTIVE_LENGTH
                                  ? "(?<![\\p{L}\\p{N}])"
                                      + Pattern.quote(text)
                                      + "(?![\\p{L}\\p{N}])"
                                  : Pattern.quote(text))
                      .collect(joining("|")));
        });
    return found;
  }

  public static String mask(String text) {
    Pattern secrets = any;
    return secrets == null ? text : secrets.matcher(text).replaceAll(MASK);
  }

  /** Whether the character at an index belongs to one. */
  public static boolean cover(String text, int index) {
    Pattern secrets = any;
    return secrets != null
        && secrets.matcher(text).results().anyMatch(at -> at.start() <= index && index < at.end());
  }

  public static boolean appearIn(String text) {
    return !mask(text).equals(text);
  }

  /** Whether the error or any of its causes quotes one. */
  public static boolean appearIn(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .limit(100)
        .anyMatch(cause -> appearIn(cause.toString()));
  }

  /** The error itself, or one without its secrets and its causes. */
  public static TealrunException mask(TealrunException error) {
    if (!appearIn(error)) {
      return error;
    }
    String message = mask(String.valueOf(error.getMessage()));
    return error instanceof InvalidPipelineException
        ? new InvalidPipelineException(message)
        : new TealrunException(message);
  }
}
