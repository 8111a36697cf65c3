package io.tealrun.benchmarks;

/**
 * One way to do a job.
 *
 * @param work what is timed
 * @param check throws if the work just done gave a wrong result; not timed
 */
record Contender(String name, Step work, Step check) {
  interface Step {
    void run() throws Exception;
  }
}
