package io.tealrun.benchmarks;

import java.util.List;

/** The times of one contender, in seconds and ascending. */
record Timing(String name, List<Double> seconds) {
  Timing {
    seconds = seconds.stream().sorted().toList();
  }

  double median() {
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
  }

  double fastest() {
    return seconds.get(0);
  }

  double slowest() {
    return seconds.get(seconds.size() - 1);
  }
}
