package io.tealrun.internal.duckdb;

import io.tealrun.Rows;
import io.tealrun.internal.util.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.function.Uncheck;

/** A way to write rows as text. A result that comes in chunks is formatted on several threads. */
interface RowFormat {
  int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** Writes some of a result's rows. {@code first} tells whether none come before them. */
  void writePart(Rows part, OutputStream out, boolean first) throws IOException;

  default void writeRows(Rows rows, OutputStream out) throws IOException {
    if (!(rows instanceof DuckRows chunks && chunks.comeInChunks())) {
      writePart(rows, out, /* first= */ true);
      return;
    } else if (!rows.next()) {
      return;
    }
    writePart(chunks.takeChunk(), out, /* first= */ true);

    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      Deque<CompletableFuture<ByteArrayOutputStream>> pending = new ArrayDeque<>();
      while (rows.next()) {
        Rows part = chunks.takeChunk();
        pending.add(CompletableFuture.supplyAsync(() -> format(part), threads));
        while (!pending.isEmpty() && (pending.size() > 2 * THREADS || pending.element().isDone())) {
          Threads.join(pending.remove()).writeTo(out);
        }
      }
      for (CompletableFuture<ByteArrayOutputStream> text : pending) {
        Threads.join(text).writeTo(out);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private ByteArrayOutputStream format(Rows part) {
    var text = new ByteArrayOutputStream(1 << 18);
    Uncheck.run(() -> writePart(part, text, /* first= */ false));
    return text;
  }
}
