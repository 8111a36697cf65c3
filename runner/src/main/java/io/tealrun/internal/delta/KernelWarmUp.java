package io.tealrun.internal.delta;

import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Loads what a first commit needs, on a core that would idle while DuckDB's library loads. */
public final class KernelWarmUp {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private KernelWarmUp() {}

  /** Does the work, and in a JVM's first call warms Kernel up meanwhile. Touches no storage. */
  public static <T> T alongside(Supplier<T> work) {
    if (STARTED.getAndSet(true)) {
      return work.get();
    }
    CompletableFuture<Void> warm =
        CompletableFuture.runAsync(KernelWarmUp::rehearse, task -> Threads.start("warm-up", task));
    try {
      return work.get();
    } finally {
      warm.join(); // Two threads that initialize Kernel's classes at once could deadlock.
    }
  }

  private static void rehearse() {
    TableDefinition definition =
        TableDefinition.empty()
            .withSchema(
                SchemaJson.parse(
                    SchemaJson.print(
                        new DeltaType.Struct(List.of(Field.of("n", DeltaType.Primitive.LONG))))));
    new DeltaTable("warm-up", new LocalLocation(Path.of("")))
        .checkWritable(Optional.empty(), definition);
    var change =
        new Change(
            definition,
            List.of(DataFile.written("none", Map.of(), 0, Json.print(Map.of()))),
            List.of(),
            new CommitNote(Operation.WRITE, Map.of(), Map.of(), true));
    change.kernelActions().forEach(action -> JsonUtils.rowToJson(action.toKernel()));
  }
}
