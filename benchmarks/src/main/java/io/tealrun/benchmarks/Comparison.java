package io.tealrun.benchmarks;

import io.tealrun.tpch.TpchFolder;
import java.util.List;

/** One job, done in several ways. To add one, list it in {@link Benchmarks}. */
interface Comparison {
  String title();

  /** The ways to do the job, starting with the one that the others are compared to. */
  List<Contender> contenders(TpchFolder tpch, Scratch scratch) throws Exception;
}
