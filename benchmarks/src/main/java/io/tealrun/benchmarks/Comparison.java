package io.tealrun.benchmarks;

import java.util.List;

/** One job, done in several ways. To add one, list it in {@link Work}. */
interface Comparison {
  List<Row> measure(Bench bench, Scratch scratch) throws Exception;
}
