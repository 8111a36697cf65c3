package io.tealrun;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
  Report runOn(Tealrun con) {
    ResultWriter rows =
        con.sql("SELECT range AS id, ? AS stamp FROM range(?, ?)", stamp, first, first + SPAN)
            .write();
    return switch (kind) {
      case APPEND -> save(rows.mode(Mode.APPEND));
      case BATCH -> save(rows.mode(Mode.APPEND).batchId("batch-" + stamp));
      case WATERMARK ->
          save(
              con.sql("SELECT max(id) + 1 AS id, (sum(stamp) % ?)::BIGINT AS stamp FROM t", MODULUS)
                  .write()
                  .mode(Mode.APPEND));
      case MERGE -> save(rows.mode(Mode.MERGE).key("id"));
      case INSERT_ONLY -> save(rows.mode(Mode.MERGE).key("id").insertOnly());
      case REPLACE_WHERE ->
          save(
              rows.mode(Mode.REPLACE_WHERE)
                  .where("id >= " + first + " AND id < " + (first + 2 * SPAN)));
      case OVERWRITE -> save(rows.mode(Mode.OVERWRITE));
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
          case OVERWRITE -> Stream.empty();
          default -> before.stream();
        };
    Stream<Row> added =
        switch (kind) {
          case APPEND, BATCH, REPLACE_WHERE, OVERWRITE -> own;
          case MERGE, INSERT_ONLY -> own.filter(row -> !ids.contains(row.id()));
          case WATERMARK ->
              Stream.of(
                  new Row(
                      Collections.max(ids) + 1,
                      before.stream().mapToLong(Row::stamp).sum() % MODULUS));
          case FAILING_CHECK, OPTIMIZE, VACUUM -> Stream.empty();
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
