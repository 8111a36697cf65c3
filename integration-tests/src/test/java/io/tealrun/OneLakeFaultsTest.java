package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tealrun.onelake.Fault;
import io.tealrun.onelake.FaultPlan;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Request;
import io.tealrun.onelake.Traffic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever storage does, a write commits exactly once, or fails and says what is known. */
class OneLakeFaultsTest {
  private static final String TABLE = "Tables/dbo/t";
  private static final String NEW_ROWS = "SELECT range AS n FROM range(1, 1000)";
  private static final String UNKNOWN = "It is not known whether version 1";

  /** Trials mostly wait between retries, so many run at once. */
  private static final int THREADS = 16;

  private static Map<String, byte[]> original;

  /** How a write ended, with the table's files and the requests that it took. */
  private record Trial(Optional<String> error, Map<String, byte[]> files, Traffic traffic) {
    List<String> commits() {
      return files.keySet().stream()
          .filter(path -> path.matches("_delta_log/[0-9]+[.]json"))
          .toList();
    }

    /** The content of the data files that version 1 adds. */
    List<byte[]> added() throws IOException {
      return new ObjectMapper()
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(files.get(commits().get(1)))
              .readAll()
              .stream()
              .filter(action -> action.has("add"))
              .map(action -> files.get(action.at("/add/path").asText()))
              .toList();
    }

    @Override
    public String toString() {
      return error
          + " after\n"
          + traffic.calls().stream().map(Object::toString).collect(joining("\n"));
    }
  }

  @BeforeAll
  static void createTable() throws IOException {
    try (var lake = new TestOneLake();
        Tealrun con = lake.builder().build()) {
      con.sql("SELECT 0::BIGINT AS n").write().mode(Mode.APPEND).saveAsTable("t");
      original = lake.lakehouse.files(TABLE);
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource(names = {"APPEND", "OVERWRITE"})
  void aWriteCommitsOnceDespiteAFaultAtAnyRequest(Mode mode) throws Exception {
    Trial calm = write(mode, server -> FaultPlan.NONE);
    List<Callable<Trial>> trials = new ArrayList<>();
    for (Fault fault : Fault.all()) {
      IntStream.range(0, calm.traffic().requests())
          .forEach(
              n ->
                  trials.add(
                      () -> write(mode, server -> FaultPlan.once(FaultPlan.number(n), fault))));
    }

    for (Trial trial : Concurrently.call(THREADS, trials)) {
      assertThat(trial.traffic().calls()).anyMatch(call -> call.fault() != Fault.NONE);
      assertThat(trial.error()).as("%s", trial).isEmpty();
      assertOnceOrNotAtAll(trial, calm);
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void manyFaultsInOneWriteLeaveOneCommitOrNone() throws Exception {
    Trial calm = write(Mode.APPEND, server -> FaultPlan.NONE);
    List<Callable<Trial>> trials = new ArrayList<>();
    IntStream.range(0, 16)
        .forEach(
            seed -> trials.add(() -> write(Mode.APPEND, server -> FaultPlan.seeded(seed, 0.25))));

    for (Trial trial : Concurrently.call(THREADS, trials)) {
      assertOnceOrNotAtAll(trial, calm);
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aTokenThatExpiresAtAnyRequestIsRenewed() throws Exception {
    Trial calm = write(Mode.APPEND, server -> FaultPlan.NONE);
    List<Callable<Trial>> trials = new ArrayList<>();
    IntStream.range(0, calm.traffic().requests())
        .forEach(
            n ->
                trials.add(
                    () -> write(Mode.APPEND, server -> expireTokens(server, FaultPlan.number(n)))));

    for (Trial trial : Concurrently.call(THREADS, trials)) {
      assertThat(trial.traffic().calls()).anyMatch(call -> call.status() == 401);
      assertThat(trial.error()).as("%s", trial).isEmpty();
      assertOnceOrNotAtAll(trial, calm);
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource(names = {"LOST_REPLY", "APPLIED_THEN_ERROR"})
  void aCommitWhoseReplyIsLostSucceedsOnce(Fault fault) throws IOException {
    Trial trial = write(Mode.APPEND, server -> FaultPlan.once(Request::isCommit, fault));

    assertThat(trial.traffic().where(Request::isCommit).calls().get(0).fault()).isEqualTo(fault);
    assertThat(trial.error()).isEmpty();
    assertThat(trial.commits()).hasSize(2);
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void anOutageFromAnyRequestOnLeavesOneCommitOrNone() throws Exception {
    Trial calm = write(Mode.OVERWRITE, server -> FaultPlan.NONE);
    List<Callable<Trial>> trials = new ArrayList<>();
    IntStream.range(0, calm.traffic().requests())
        .forEach(
            n ->
                trials.add(
                    () ->
                        write(
                            Mode.OVERWRITE,
                            server ->
                                FaultPlan.outageAfter(
                                    FaultPlan.number(n), Fault.LOST_REPLY, Fault.UNAVAILABLE))));

    List<Trial> outages = Concurrently.call(THREADS, trials);
    for (Trial trial : outages) {
      assertOnceOrNotAtAll(trial, calm);
    }
    assertThat(outages).anyMatch(trial -> trial.error().orElse("").contains(UNKNOWN));
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @CsvSource({"LOST_REPLY, 2", "CUT_REQUEST, 1"})
  void anOutcomeThatCannotBeLearnedIsSaidSoAndNothingIsDeleted(Fault atCommit, int commits)
      throws IOException {
    // Deletes get through, so a wrong one would show.
    Trial trial =
        write(
            Mode.APPEND,
            server -> {
              FaultPlan outage =
                  FaultPlan.outageAfter(Request::isCommit, atCommit, Fault.UNAVAILABLE);
              return request ->
                  request.path().contains("/_delta_log") ? outage.faultOf(request) : Fault.NONE;
            });

    assertThat(trial.error().orElseThrow()).contains(UNKNOWN, "Nothing was deleted");
    assertThat(trial.commits()).hasSize(commits);
    assertThat(trial.files().keySet()).filteredOn(path -> path.endsWith(".parquet")).hasSize(2);
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void ignoreDoesNotTakeAnUnavailableTableForAnAbsentOne() throws IOException {
    Trial trial =
        write(
            Mode.IGNORE,
            server ->
                FaultPlan.always(
                    request -> request.path().contains("/_delta_log"), Fault.UNAVAILABLE));

    assertThat(trial.error().orElseThrow()).contains("503");
    assertThat(trial.files()).containsOnlyKeys(original.keySet());
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aCutDownloadIsNeverUsed() throws IOException {
    try (var lake = new TestOneLake()) {
      try (Tealrun writer = lake.builder().build()) {
        writer.sql(NEW_ROWS).write().mode(Mode.APPEND).saveAsTable("t");
      }
      try (Tealrun con = lake.builder().build()) {
        Result sum = con.sql("SELECT sum(n) FROM t");
        lake.server.faults(
            FaultPlan.always(
                request -> request.isRead() && request.path().endsWith(".parquet"),
                Fault.CUT_BODY));
        assertThatThrownBy(() -> sum.value(Long.class)).isInstanceOf(TealrunException.class);

        lake.server.faults(FaultPlan.NONE);
        assertThat(sum.value(Long.class)).isEqualTo(499_500);
      }
    }
  }

  private static void assertOnceOrNotAtAll(Trial trial, Trial calm) throws IOException {
    assertThat(trial.files()).as("%s", trial).containsAllEntriesOf(original);
    if (trial.error().isEmpty()) {
      assertThat(trial.commits()).as("%s", trial).hasSize(2);
    } else {
      boolean mayHaveLanded = trial.error().get().contains(UNKNOWN);
      assertThat(trial.commits()).as("%s", trial).hasSizeBetween(1, mayHaveLanded ? 2 : 1);
    }
    if (trial.commits().size() == 2) {
      assertThat(trial.added()).as("%s", trial).containsExactlyElementsOf(calm.added());
    }
  }

  private static FaultPlan expireTokens(OneLakeServer server, Predicate<Request> when) {
    return request -> {
      if (when.test(request)) {
        server.tokens().expireAll();
      }
      return Fault.NONE;
    };
  }

  /** Writes once to a copy of the table on a server of its own. */
  private static Trial write(Mode mode, Function<OneLakeServer, FaultPlan> faults)
      throws IOException {
    try (var lake = new TestOneLake()) {
      original.forEach((path, content) -> lake.lakehouse.put(TABLE + "/" + path, content));
      lake.server.faults(faults.apply(lake.server));
      Optional<String> error = Optional.empty();
      try (Tealrun con = lake.builder().threads(1).build()) {
        con.sql(NEW_ROWS).write().mode(mode).saveAsTable("t");
      } catch (TealrunException e) {
        error = Optional.of(e.getMessage());
      }
      return new Trial(error, lake.lakehouse.files(TABLE), lake.server.takeTraffic());
    }
  }
}
