package io.tealrun.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** The times of one contender, in seconds and ascending. */
record Timing(String name, List<Double> seconds) {
  Timing {
    seconds = seconds.stream().sorted().toList();
  }

  double median() {
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
  }

  String describe() {
    int factor = median() < 1 ? 1000 : 1;
    String spread =
        seconds.size() == 1
            ? "1 run"
            : "%s to %s, %d"
                .formatted(
                    digits(seconds.get(0) * factor),
                    digits(seconds.get(seconds.size() - 1) * factor),
                    seconds.size());
    return "%s %s %s (%s)"
        .formatted(name, digits(median() * factor), factor == 1 ? "s" : "ms", spread);
  }

  static String digits(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
  }
}
