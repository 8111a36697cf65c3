import io.tealrun.JavaTask;
import io.tealrun.Outcome;
import io.tealrun.TaskContext;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies the shop's export into the lakehouse's Files folder. */
public class LoadData implements JavaTask {
  @Override
  public Outcome run(TaskContext task) {
    Path export = task.path((String) task.args().get(0));
    String target = (String) task.args().get(1);
    if (!Files.exists(export)) {
      return Outcome.failure(export + " is missing.");
    }
    task.files().overwriting().copyIn(export, target);
    task.log("copied " + export.getFileName() + " to Files/" + target);
    return Outcome.success();
  }
}
