import io.tealrun.JavaTask;
import io.tealrun.Outcome;
import io.tealrun.TaskContext;

public class Query implements JavaTask {
  @Override
  public Outcome run(TaskContext task) {
    task.log(task.sql("FROM numbers").toTable(3));
    return Outcome.success();
  }
}
