package io.tealrun.onelake;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Chooses the fault of each request. The server asks for one request at a time. */
@FunctionalInterface
public interface FaultPlan {
  FaultPlan NONE = request -> Fault.NONE;

  Fault faultOf(Request request);

  /** Strikes every request that matches. */
  static FaultPlan always(Predicate<Request> matches, Fault fault) {
    return request -> matches.test(request) ? fault : Fault.NONE;
  }

  /** Strikes the first request that matches. */
  static FaultPlan once(Predicate<Request> matches, Fault fault) {
    return outageAfter(matches, fault, Fault.NONE);
  }

  /** Gives the first request that matches one fault, and every request after it another. */
  static FaultPlan outageAfter(Predicate<Request> matches, Fault first, Fault later) {
    var begun = new AtomicBoolean();
    return request -> {
      if (begun.get()) {
        return later;
      }
      begun.set(matches.test(request));
      return begun.get() ? first : Fault.NONE;
    };
  }

  /** Strikes a share of all requests, each with any fault. */
  static FaultPlan seeded(long seed, double share) {
    var random = new Random(seed);
    List<Fault> faults = Fault.all();
    return request ->
        random.nextDouble() < share ? faults.get(random.nextInt(faults.size())) : Fault.NONE;
  }

  /** Matches one request alone, counting from 0. */
  static Predicate<Request> number(int number) {
    var seen = new AtomicInteger();
    return request -> seen.getAndIncrement() == number;
  }
}
