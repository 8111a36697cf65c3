package io.tealrun.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoundsTest {
  private final StringBuilder steps = new StringBuilder();

  @Test
  void takesTurnsAndDropsTheWarmUp() throws Exception {
    Map<String, Timing> timings = Rounds.measure(List.of(contender("a"), contender("b")), 1, 2);

    assertThat(steps).hasToString("ab" + "ba" + "ab");
    assertThat(timings.values())
        .containsExactly(new Timing("a", List.of(1.0, 2.0)), new Timing("b", List.of(1.0, 2.0)));
  }

  @Test
  void takesTheMedianOfOddAndEvenCounts() {
    assertThat(new Timing("a", List.of(9.0, 1.0, 2.0)).median()).isEqualTo(2.0);
    assertThat(new Timing("a", List.of(9.0, 1.0, 2.0, 3.0)).median()).isEqualTo(2.5);
  }

  @Test
  void givesRatiosAndNoneWithoutThePeer() {
    var rows =
        new Row.Maker(
            "job", Map.of("a", new Timing("a", List.of(2.0)), "b", new Timing("b", List.of(8.0))));

    assertThat(rows.faster("a", "b").ratio()).isEqualTo("4.0 times as fast");
    assertThat(rows.beside("a", "b").ratio()).isEqualTo("0.25 times the time");
    assertThat(rows.beside("a", "c")).isEqualTo(new Row("job", "a 2.0 s (1 run); c not run", ""));
  }

  private Contender contender(String name) {
    return new Contender(
        name,
        run -> {
          steps.append(name);
          return run;
        });
  }
}
