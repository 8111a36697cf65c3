package io.tealrun;

/** A pipeline step written in Java. */
@FunctionalInterface
public interface JavaTask {
  /** Does the work. An exception fails the run, as a failure outcome does. */
  Outcome run(TaskContext task) throws Exception;
}
