import io.tealrun.Check;
import io.tealrun.JavaTask;
import io.tealrun.Mode;
import io.tealrun.Outcome;
import io.tealrun.TaskContext;
import java.util.stream.Stream;

/** Scores each account's risk of leaving. Rows stream through, so any number of them fits. */
public class ScoreAccounts implements JavaTask {
  record Account(long accountId, int daysIdle, int openTickets) {}

  record Score(long accountId, double risk) {}

  @Override
  public Outcome run(TaskContext task) {
    try (Stream<Account> accounts = task.sql("FROM accounts").stream(Account.class)) {
      task.register("scores", Score.class, accounts.map(ScoreAccounts::score)::iterator);
    }
    task.sql("SELECT accountId AS account_id, round(risk, 3) AS risk FROM scores")
        .write()
        .mode(Mode.OVERWRITE)
        .check(Check.unique("account_id"))
        .saveAsTable("churn_risk");
    return Outcome.success();
  }

  /** A logistic model with made-up weights. */
  private static Score score(Account account) {
    double logOdds = -3 + 0.05 * account.daysIdle() + 0.4 * account.openTickets();
    return new Score(account.accountId(), 1 / (1 + Math.exp(-logOdds)));
  }
}
