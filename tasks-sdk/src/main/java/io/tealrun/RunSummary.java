package io.tealrun;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One run of a pipeline, or one undo, as the lakehouse's run log tells of it. */
public interface RunSummary {
  /** What has become of a run. */
  enum Status {
    SUCCEEDED,
    FAILED,
    /** It is still running, was killed, or has tasks left for a later resumption. */
    UNFINISHED,
    /** An undo of it has begun and not finished. Repeating that completes it. */
    PARTLY_UNDONE,
    UNDONE
  }

  String id();

  /** Empty for an undo, a pipeline without a name, and a run of version 0.1.0. */
  Optional<String> pipeline();

  Instant started();

  Status status();

  /** The task at which it failed, also if it has been undone since. */
  Optional<String> failedTask();

  /** If it is an undo, the id of the run that it takes back. */
  Optional<String> undoes();

  /** The tables and views that it changed. For an unfinished run, those that it may have. */
  List<String> tables();
}
