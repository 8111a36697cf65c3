package io.tealrun.internal.storage;

import io.tealrun.Transfer;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Moves pieces of files in parallel, and tells a listener how far they are. */
public record Transfers(Listener listener) {
  /** Is told of progress, on any thread. */
  public interface Listener {
    void moved(Transfer transfer);
  }

  /** One request's worth of work. */
  public record Piece(long bytes, Work work) {}

  /** Moves the bytes. */
  public interface Work {
    void run() throws IOException;
  }

  /** Returns when every piece has ended. After a failure no more are started. */
  public void run(Transfer.Direction direction, String subject, List<Piece> pieces)
      throws IOException {
    if (pieces.isEmpty()) {
      return;
    }
    long total = pieces.stream().mapToLong(Piece::bytes).sum();
    var done = new AtomicLong();
    listener.moved(new Transfer(direction, subject, 0, total));
    Parallel.forEach(
        pieces,
        piece -> {
          piece.work().run();
          synchronized (done) {
            listener.moved(new Transfer(direction, subject, done.addAndGet(piece.bytes()), total));
          }
        });
  }
}
