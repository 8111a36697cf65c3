package io.tealrun.benchmarks;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;

/** One line of the table: a target and how it fared. */
record Row(String work, String contenders, String ratio, String target, Verdict verdict) {
  static final String HEADER =
      "| Work | Contenders | Ratio | Target | Result |\n|---|---|---|---|---|";

  enum Verdict {
    MET("met"),
    MISSED("**MISSED**"),
    NOT_MEASURED("not measured"),
    REFERENCE("for reference");

    private final String text;

    Verdict(String text) {
      this.text = text;
    }

    static Verdict of(boolean met) {
      return met ? MET : MISSED;
    }
  }

  /** Makes the rows of one job from its contenders' times. */
  record Maker(String work, Map<String, Timing> timings) {
    Row faster(String subject, String peer, int times) {
      String target = "%d times faster than %s".formatted(times, peer);
      if (!timings.containsKey(peer)) {
        return without(subject, peer, target);
      }
      double ratio = ratio(peer, subject);
      return new Row(
          work,
          both(subject, peer),
          Timing.digits(ratio) + " times faster",
          target,
          Verdict.of(ratio >= times));
    }

    Row within(String subject, String peer, double times) {
      String target =
          "at most %s times %s"
              .formatted(BigDecimal.valueOf(times).stripTrailingZeros().toPlainString(), peer);
      return timings.containsKey(peer)
          ? cost(subject, peer, target, Verdict.of(ratio(subject, peer) <= times))
          : without(subject, peer, target);
    }

    Row beside(String subject, String peer) {
      return cost(subject, peer, "none", Verdict.REFERENCE);
    }

    private Row cost(String subject, String peer, String target, Verdict verdict) {
      return new Row(
          work,
          both(subject, peer),
          Timing.digits(ratio(subject, peer)) + " times the time",
          target,
          verdict);
    }

    private Row without(String subject, String peer, String target) {
      return new Row(
          work,
          timing(subject).describe() + "; " + peer + " not run",
          "",
          target,
          Verdict.NOT_MEASURED);
    }

    private double ratio(String above, String below) {
      return timing(above).median() / timing(below).median();
    }

    private String both(String subject, String peer) {
      return timing(subject).describe() + "; " + timing(peer).describe();
    }

    private Timing timing(String name) {
      return Objects.requireNonNull(timings.get(name), name);
    }
  }

  String markdown() {
    return "| " + String.join(" | ", work, contenders, ratio, target, verdict.text) + " |";
  }
}
