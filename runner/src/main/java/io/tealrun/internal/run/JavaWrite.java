package io.tealrun.internal.run;

/** What running a Java task again would do about one of its writes, from least harm to most. */
enum JavaWrite {
  REPEATABLE("writing"),
  /** The task had read the table, and would now find its own commit there. */
  CHANGES_ITS_INPUT("rewriting"),
  /** An append without a batch id. */
  REPEATS_ROWS("appending");

  /** What the run log calls it. */
  final String event;

  JavaWrite(String event) {
    this.event = event;
  }

  JavaWrite worse(JavaWrite other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
