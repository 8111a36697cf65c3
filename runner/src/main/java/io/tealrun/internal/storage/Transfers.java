package io.tealrun.internal.storage;

import io.tealrun.Transfer;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;

/** Moves pieces of files in parallel, and tells a listener how far they are, on any thread. */
public record Transfers(Consumer<Transfer> listener) {

  /** One request's worth of work. */
  public record Piece(long bytes, IORunnable work) {}

  /** Returns when every piece has ended. After a failure no more are started. */
  public void run(Transfer.Direction direction, String subject, List<Piece> pieces)
      throws IOException {
    if (pieces.isEmpty()) {
      return;
    }
    long total = pieces.stream().mapToLong(Piece::bytes).sum();
    var done = new AtomicLong();
    listener.accept(new Transfer(direction, subject, 0, total));
    Parallel.forEach(
        pieces,
        piece -> {
          piece.work().run();
          synchronized (done) {
            listener.accept(new Transfer(direction, subject, done.addAndGet(piece.bytes()), total));
          }
        });
  }
}
