package io.tealrun.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times contenders in turns, so that a change in the machine's speed affects them all alike. */
final class Rounds {
  private Rounds() {}

  /** Runs one round to warm up, then {@code rounds} more, each begun by the next contender. */
  static List<Timing> measure(List<Contender> contenders, int rounds) throws Exception {
    Map<Contender, List<Double>> seconds = new LinkedHashMap<>();
    for (Contender contender : contenders) {
      time(contender);
      seconds.put(contender, new ArrayList<>());
    }
    List<Map.Entry<Contender, List<Double>>> turns = new ArrayList<>(seconds.entrySet());
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<Contender, List<Double>> turn : turns) {
        turn.getValue().add(time(turn.getKey()));
      }
      Collections.rotate(turns, -1);
    }
    return seconds.entrySet().stream()
        .map(times -> new Timing(times.getKey().name(), times.getValue()))
        .toList();
  }

  private static double time(Contender contender) throws Exception {
    long start = System.nanoTime();
    contender.work().run();
    double seconds = (System.nanoTime() - start) / 1e9;
    contender.check().run();
    return seconds;
  }
}
