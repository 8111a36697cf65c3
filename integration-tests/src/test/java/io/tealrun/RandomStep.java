package io.tealrun;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One seeded thing to do to table {@code t}, told twice: to tealrun, and to a list of rows.
 *
 * @param first the least id that it writes
 * @param stamp marks the rows that it writes
 */
record RandomStep(Kind kind, long first, long stamp) {
  private static final int IDS = 60;
  private static final int SPAN = 4;
  private static final long MODULUS = 1_000_003;

  enum Kind {
    APPEND(26),
    BATCH(16),
    WATERMARK(12),
    MERGE(12),
    INSERT_ONLY(3),
    REPLACE_WHERE(10),
    OVERWRITE(4),
    UPDATE(12),
    DELETE(8),
    MERGE_STATEMENT(10),
    DELETE_MISSING(1),
    TRUNCATE(1),
    ALTER(3),
    FAILING_CHECK(4),
    OPTIMIZE(5),
    VACUUM(3);

    private final int weight;

    Kind(int weight) {
      this.weight = weight;
    }
  }

  record Row(long id, long stamp) {}

  /** What one writer does. Batch ids depend on the position alone, so that writers share them. */
  static List<RandomStep> script(long seed, int count) {
    var random = new SplittableRandom(seed);
    List<Kind> deck = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      deck.addAll(Collections.nCopies(kind.weight, kind));
    }
    List<RandomStep> steps = new ArrayList<>();
    for (int position = 0; position < count; position++) {
      Kind kind = deck.get(random.nextInt(deck.size()));
      long stamp = kind == Kind.BATCH ? position / 10 : random.nextLong(MODULUS);
      steps.add(new RandomStep(kind, random.nextLong(IDS), stamp));
    }
    return steps;
  }

  /** Returns the outcome and the version that it speaks of. */
  Report runOn(Tealrun con, Path script) throws IOException {
    ResultWriter rows =
        con.sql("SELECT range AS id, ? AS stamp FROM range(?, ?)", stamp, first, first + SPAN)
            .write();
    return switch (kind) {
      case APPEND -> save(rows.mode(Mode.APPEND));
      case BATCH -> save(rows.mode(Mode.APPEND).batchId("batch-" + stamp));
      case WATERMARK ->
          save(
              con.sql(
                      "SELECT coalesce(max(id), 0) + 1 AS id, (coalesce(sum(stamp), 0) % ?)::BIGINT AS stamp FROM t",
                      MODULUS)
                  .write()
                  .mode(Mode.APPEND));
      case MERGE -> save(rows.mode(Mode.MERGE).key("id"));
      case INSERT_ONLY -> save(rows.mode(Mode.MERGE).key("id").insertOnly());
      case REPLACE_WHERE ->
          save(
              rows.mode(Mode.REPLACE_WHERE)
                  .where("id >= " + first + " AND id < " + (first + 2 * SPAN)));
      case OVERWRITE -> save(rows.mode(Mode.OVERWRITE));
      case DELETE_MISSING -> save(rows.mode(Mode.MERGE).key("id").deleteMissing());
      case UPDATE ->
          run(
              con,
              script,
              "UPDATE t SET stamp = (stamp * 31 + $stamp) % $modulus WHERE id >= $first AND id < $end");
      case DELETE -> run(con, script, "DELETE FROM t WHERE id >= $first AND id < $end");
      case MERGE_STATEMENT ->
          run(
              con,
              script,
              """
    MERGE INTO t USING range($first, $end) AS s(id) USING (id)
    WHEN MATCHED AND t.stamp % 3 = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET stamp = (t.stamp * 31 + $stamp) % $modulus
    WHEN NOT MATCHED THEN INSERT VALUES (s.id, $stamp)""");
      case TRUNCATE -> run(con, script, "TRUNCATE t");
      case ALTER ->
          run(
              con,
              script,
              "ALTER TABLE t SET TBLPROPERTIES ('delta.enableDeletionVectors' = '%s', 'delta.enableChangeDataFeed' = '%s')"
                  .formatted(first % 4 != 0, stamp % 2 == 0));
      case FAILING_CHECK -> {
        ResultWriter doomed = rows.mode(Mode.APPEND).check(Check.sql("FROM $result"));
        assertThatThrownBy(() -> doomed.saveAsTable("t")).hasMessageFindingMatch("(?i)check");
        yield Report.of(Ending.FAILED);
      }
      case OPTIMIZE -> {
        con.optimize("t");
        yield Report.of(Ending.UPKEEP);
      }
      case VACUUM -> {
        con.vacuum("t", VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention());
        yield Report.of(Ending.UPKEEP);
      }
    };
  }

  /** As a script, whose result tells the version. */
  private Report run(Tealrun con, Path script, String statement) throws IOException {
    Task task =
        Task.script(Files.writeString(script, statement))
            .param("first", first)
            .param("end", first + SPAN)
            .param("stamp", stamp)
            .param("modulus", MODULUS);
    TaskResult result = con.run(List.of(task)).orThrow().tasks().get(0);
    return new Report(
        result.status() == TaskResult.Status.SUCCEEDED ? Ending.COMMITTED : Ending.SKIPPED,
        result.version().orElseThrow(),
        OptionalInt.empty());
  }

  private Row mixed(Row row) {
    return within(row, SPAN) ? new Row(row.id(), (row.stamp() * 31 + stamp) % MODULUS) : row;
  }

  private static Report save(ResultWriter write) {
    WriteResult result = write.saveAsTable("t");
    return new Report(
        result.committed() ? Ending.COMMITTED : Ending.SKIPPED,
        result.version(),
        OptionalInt.empty());
  }

  /** The rows after this step has committed on top of {@code before}. */
  List<Row> applyTo(List<Row> before) {
    Stream<Row> own = LongStream.range(first, first + SPAN).mapToObj(id -> new Row(id, stamp));
    Set<Long> ids = before.stream().map(Row::id).collect(Collectors.toSet());
    Stream<Row> kept =
        switch (kind) {
          case MERGE ->
              before.stream().map(row -> within(row, SPAN) ? new Row(row.id(), stamp) : row);
          case REPLACE_WHERE -> before.stream().filter(row -> !within(row, 2 * SPAN));
          case OVERWRITE, TRUNCATE -> Stream.empty();
          case DELETE_MISSING ->
              before.stream().filter(row -> within(row, SPAN)).map(row -> new Row(row.id(), stamp));
          case UPDATE -> before.stream().map(this::mixed);
          case DELETE -> before.stream().filter(row -> !within(row, SPAN));
          case MERGE_STATEMENT ->
              before.stream()
                  .filter(row -> !within(row, SPAN) || row.stamp() % 3 != 0)
                  .map(this::mixed);
          default -> before.stream();
        };
    Stream<Row> added =
        switch (kind) {
          case APPEND, BATCH, REPLACE_WHERE, OVERWRITE -> own;
          case MERGE, INSERT_ONLY, MERGE_STATEMENT, DELETE_MISSING ->
              own.filter(row -> !ids.contains(row.id()));
          case WATERMARK ->
              Stream.of(
                  new Row(
                      ids.stream().max(Long::compare).orElse(0L) + 1,
                      before.stream().mapToLong(Row::stamp).sum() % MODULUS));
          case UPDATE, DELETE, TRUNCATE, ALTER, FAILING_CHECK, OPTIMIZE, VACUUM -> Stream.empty();
        };
    return Stream.concat(kept, added).toList();
  }

  private boolean within(Row row, int span) {
    return row.id() >= first && row.id() < first + span;
  }

  enum Ending {
    COMMITTED,
    SKIPPED,
    FAILED,
    GAVE_UP,
    FILES_VACUUMED,
    UPKEEP
  }

  /**
   * How a step ended, as a child process prints it.
   *
   * @param digest of the rows at that version, if they were read before a vacuum took them
   */
  record Report(Ending ending, long version, OptionalInt digest) {
    static Report of(Ending ending) {
      return new Report(ending, -1, OptionalInt.empty());
    }

    static Report parse(String line) {
      String[] words = line.split(" ", -1);
      return new Report(
          Ending.valueOf(words[0]),
          Long.parseLong(words[1]),
          Stream.of(words).skip(2).mapToInt(Integer::parseInt).findAny());
    }

    String line() {
      return ending + " " + version + (digest.isPresent() ? " " + digest.getAsInt() : "");
    }
  }
}
