package io.tealrun;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs jobs on several threads. */
final class Concurrently {
  private Concurrently() {}

  /** The jobs' results, in the jobs' order. */
  static <T> List<T> call(int threads, List<Callable<T>> jobs)
      throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> job : pool.invokeAll(jobs)) {
        results.add(job.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }
}
