package io.tealrun.onelake;

import java.util.List;
import java.util.function.Predicate;

/** The requests that the server has had, in order. */
public record Traffic(List<Call> calls) {
  /**
   * One request and what became of it.
   *
   * @param identity whose token it carried; empty if it had no valid one
   * @param status 0 if there was no answer
   */
  public record Call(Request request, String identity, Fault fault, int status, long bytesSent) {}

  public Traffic {
    calls = List.copyOf(calls);
  }

  public Traffic where(Predicate<Request> matches) {
    return new Traffic(calls.stream().filter(call -> matches.test(call.request())).toList());
  }

  /** The reads of tables' Parquet files, checkpoints aside. */
  public Traffic dataReads() {
    return where(
        request ->
            request.isRead()
                && request.path().endsWith(".parquet")
                && !request.path().contains("/_delta_log/"));
  }

  public int requests() {
    return calls.size();
  }

  public List<String> paths() {
    return calls.stream().map(call -> call.request().path()).distinct().toList();
  }

  /** The bytes of the answers' bodies. */
  public long bytesSent() {
    return calls.stream().mapToLong(Call::bytesSent).sum();
  }

  /** The bytes of the requests' bodies. */
  public long bytesReceived() {
    return calls.stream().mapToLong(call -> call.request().body().length).sum();
  }
}
