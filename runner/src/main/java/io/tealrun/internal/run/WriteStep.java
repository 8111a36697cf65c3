package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.internal.read.TableName;
import io.tealrun.internal.write.TableWriter;
import io.tealrun.internal.write.WriteRequest;
import java.util.Optional;

/** A step that writes a table. */
record WriteStep(Task task, WriteRequest request, TableWriter writer) implements Step {
  @Override
  public Optional<TableName> table() {
    return Optional.of(request.table());
  }

  @Override
  public Ending run() {
    return Ending.of(writer.write(request));
  }
}
