package io.tealrun.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RoundsTest {
  private final StringBuilder steps = new StringBuilder();

  @Test
  void warmsUpThenTakesTurnsAndChecksEveryRun() throws Exception {
    List<Timing> timings = Rounds.measure(List.of(contender("a"), contender("b")), 2);

    assertThat(steps).hasToString("a?b?" + "a?b?" + "b?a?");
    assertThat(timings).extracting(Timing::name).containsExactly("a", "b");
    assertThat(timings.get(0).seconds()).hasSize(2);
  }

  @Test
  void takesTheMedianOfOddAndEvenCounts() {
    assertThat(new Timing("a", List.of(9.0, 1.0, 2.0)).median()).isEqualTo(2.0);
    assertThat(new Timing("a", List.of(9.0, 1.0, 2.0, 3.0)).median()).isEqualTo(2.5);
  }

  private Contender contender(String name) {
    return new Contender(name, () -> steps.append(name), () -> steps.append('?'));
  }
}
