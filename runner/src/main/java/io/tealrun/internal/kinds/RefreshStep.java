package io.tealrun.internal.kinds;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseLayout;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.storage.azure.AzureStore;
import io.tealrun.internal.storage.azure.FabricRefresh;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.write.Author;
import java.io.IOException;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A step that has Fabric take in the tables as they are. Outside Fabric it is skipped, so that one
 * pipeline serves both.
 *
 * @param model empty for the SQL endpoint
 */
record RefreshStep(Task task, Optional<String> model, Lakehouse lakehouse, Author author)
    implements Step {
  @Override
  public String kind() {
    return "refresh";
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return TaskLineage.opaque(TaskLineage.KEEPS_TABLES);
  }

  @Override
  public String definition() {
    return model.map(name -> "semantic model " + name).orElse("the SQL endpoint");
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {

    Draft draft = lakehouse.draft().orElse(null);
    if (!LakehouseLayout.isInFabric(lakehouse)) {
      return Ending.of(TaskResult.Status.SKIPPED, "the lakehouse is not in Fabric");
    } else if (draft == null) {
      return Ending.of(TaskResult.Status.SUCCEEDED, refresh());
    } else if (draft.isDry()) {
      return Ending.of(TaskResult.Status.SKIPPED, "a dry run does not refresh");
    }
    draft.stageUpkeep(tracked.apply(author).step(), this::refresh);
    return Ending.of(TaskResult.Status.SUCCEEDED, "it refreshes once the run is published");
  }

  private String refresh() {
    FabricRefresh fabric = AzureStore.refresher(LakehouseLayout.ownFolder(lakehouse));
    try {
      return model.isPresent() ? fabric.semanticModel(model.get()) : fabric.sqlEndpoint();
    } catch (IOException e) {
      throw Failures.ofIo("Cannot refresh " + definition() + ": " + e, e);
    }
  }
}
