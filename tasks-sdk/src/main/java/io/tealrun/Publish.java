package io.tealrun;

/** When what a pipeline's tasks write reaches the tables. */
public enum Publish {
  /** Each task commits as it ends. */
  EACH_TASK,
  /** Tasks stage their writes and read each other's. No table changes until all have passed. */
  AT_END
}
