package io.tealrun.benchmarks;

import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;

/** One line of the table. */
record Row(String work, String contenders, String ratio) {
  static final String HEADER = "| Work | Contenders | Ratio |\n|---|---|---|";

  /** Makes the rows of one job from its contenders' times. */
  record Maker(String work, Map<String, Timing> timings) {

    Row faster(String subject, String peer) {
      return row(subject, peer, ratio -> Timing.digits(1 / ratio) + " times as fast");
    }

    Row beside(String subject, String peer) {
      return row(subject, peer, ratio -> Timing.digits(ratio) + " times the time");
    }

    private Row row(String subject, String peer, DoubleFunction<String> inWords) {
      Timing ours = Objects.requireNonNull(timings.get(subject), subject);
      Timing theirs = timings.get(peer);
      return theirs == null
          ? new Row(work, ours.describe() + "; " + peer + " not run", "")
          : new Row(
              work,
              ours.describe() + "; " + theirs.describe(),
              inWords.apply(ours.median() / theirs.median()));
    }
  }

  String markdown() {
    return "| " + String.join(" | ", work, contenders, ratio) + " |";
  }
}
