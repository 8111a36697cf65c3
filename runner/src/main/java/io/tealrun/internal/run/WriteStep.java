package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A step that writes a table. */
record WriteStep(Task task, WriteRequest write, TableWriter writer) implements Step {
  @Override
  public String kind() {
    return "sql";
  }

  @Override
  public Optional<WriteRequest> request() {
    return Optional.of(write);
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return reader.ofTask(write.statements(), table());
  }

  @Override
  public String definition() {
    return new WriteDefinition(write).text();
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    return Ending.of(writer.write(write.from(tracked.apply(write.author()))));
  }
}
