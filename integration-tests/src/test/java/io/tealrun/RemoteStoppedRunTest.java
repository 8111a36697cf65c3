package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** In remote storage, a run learns from the table that it is about to write that it was resumed. */
class RemoteStoppedRunTest {
  @RegisterExtension final TestOneLake lake = new TestOneLake();

  @Test
  void aRunThatIsResumedRepeatsNoTask() {
    Pipeline pipeline =
        Pipeline.of(List.of(Task.sql("t", Mode.APPEND).query("SELECT 1 AS n"))).named("p");
    var listener =
        new RunListener() {
          @Override
          public void taskStarted(Task task) {
            try (Tealrun other = lake.builder().build()) {
              other.run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();
              other.sql("INSERT INTO t VALUES (2)");
            }
          }
        };
    try (Tealrun con = lake.builder().listener(listener).build()) {
      assertThatThrownBy(con.run(pipeline)::orThrow).hasMessageContaining("resumed or undone");
      assertThat(con.sql("FROM t ORDER BY n").list(Integer.class)).containsExactly(1, 2);
    }
  }
}
