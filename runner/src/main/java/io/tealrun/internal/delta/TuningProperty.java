package io.tealrun.internal.delta;

import io.delta.kernel.internal.util.IntervalParserUtils;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A table property of Spark or Fabric that Kernel does not let a writer set. None changes which
 * rows a table holds, so each is checked for its form and stored for the engines that act on it.
 */
record TuningProperty(String key, String expected, Predicate<String> form) {
  static final List<TuningProperty> ALL =
      List.of(
          flag("parquet.vorder.enabled"),
          flag("parquet.vorder.default"),
          flag("autoOptimize"),
          flag("autoOptimize.optimizeWrite"),
          matching(
              "autoOptimize.autoCompact", "true, false, auto or legacy", "true|false|auto|legacy"),
          matching("targetFileSize", "a size such as 134217728 or 128mb", "[1-9]\\d*([kmgt]?b?)"),
          flag("targetFileSize.adaptive.enabled"),
          flag("tuneFileSizesForRewrites"),
          flag("randomizeFilePrefixes"),
          count("randomPrefixLength"),
          count("dataSkippingStringPrefixLength"),
          flag("enableFullRetentionRollback"),
          matching(
              "isolationLevel", "Serializable or WriteSerializable", "(?-i)(Write)?Serializable"),
          matching("parquet.format.version", "1.0.0 or 2.x.x", "1\\.0\\.0|2\\.\\d+\\.\\d+"),
          interval("checkpointRetentionDuration"),
          interval("sampleRetentionDuration"),
          interval("setTransactionRetentionDuration"));

  static Optional<TuningProperty> named(String key) {
    return ALL.stream().filter(property -> property.key.equalsIgnoreCase(key)).findFirst();
  }

  private static TuningProperty flag(String name) {
    return matching(name, "true or false", "true|false");
  }

  private static TuningProperty count(String name) {
    return matching(name, "a positive whole number", "[1-9]\\d{0,8}");
  }

  private static TuningProperty interval(String name) {
    return new TuningProperty(
        "delta." + name, "an interval such as 'interval 30 days'", TuningProperty::isInterval);
  }

  private static boolean isInterval(String text) {
    try {
      return IntervalParserUtils.safeParseIntervalAsMillis(text) >= 0;
    } catch (IllegalArgumentException | ArithmeticException malformed) {
      return false;
    }
  }

  private static TuningProperty matching(String name, String expected, String regex) {
    return new TuningProperty(
        "delta." + name,
        expected,
        Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate());
  }
}
