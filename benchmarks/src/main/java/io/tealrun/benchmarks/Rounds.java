package io.tealrun.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times contenders in turns, so that a change in the machine's speed affects them all alike. */
final class Rounds {
  private Rounds() {}

  /** Runs rounds that are each begun by the next contender, and drops the first {@code warmUps}. */
  static Map<String, Timing> measure(List<Contender> contenders, int warmUps, int rounds)
      throws Exception {
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    List<Contender> turns = new ArrayList<>(contenders);
    for (int round = 0; round < warmUps + rounds; round++) {
      for (Contender turn : turns) {
        seconds
            .computeIfAbsent(turn.name(), name -> new ArrayList<>())
            .add(turn.trial().run(round));
      }
      Collections.rotate(turns, -1);
    }
    Map<String, Timing> timings = new LinkedHashMap<>();
    seconds.forEach(
        (name, all) -> timings.put(name, new Timing(name, all.subList(warmUps, all.size()))));
    return timings;
  }
}
