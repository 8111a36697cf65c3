package io.tealrun.benchmarks;

/** One way to do a job. */
record Contender(String name, Trial trial) {
  static final String TEALRUN = "tealrun";
  static final String SPARK = "Spark";

  interface Trial {
    /** Does the job, checks the result and returns the job's seconds. Runs count from 0. */
    double run(int run) throws Exception;
  }

  interface Step {
    void run() throws Exception;
  }

  static double time(Step work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static void require(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException(
          "Wrong result: expected " + expected + ", but found " + actual);
    }
  }
}
