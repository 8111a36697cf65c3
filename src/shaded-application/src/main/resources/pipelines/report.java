public class Report implements JavaTask {
  @Override
  public Outcome run(TaskContext task) {
    task.log(task.sql("SELECT count(*) FROM orders").value(long.class) + " orders");
    return Outcome.success();
  }
}
