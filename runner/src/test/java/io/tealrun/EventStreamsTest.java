package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Delivers random events in random order and batches, with repeats, failures, interrupts and
 * overlapping runs, and compares the tables with those of one sorted pass. {@code
 * -Dtealrun.events.seeds} makes it longer.
 */
class EventStreamsTest {
  private static final int SEEDS = Integer.getInteger("tealrun.events.seeds", 1);
  private static final String COLUMNS = "v(id, seq, city, note, op)";

  /** How the events reach the tables. */
  enum Route {
    DIRECT,
    CHANGES
  }

  private record Event(int id, int seq, String city, String note, boolean deletes) {
    String sql() {
      return deletes
          ? "(%s, %s, NULL::VARCHAR, NULL::VARCHAR, 'D')".formatted(id, seq)
          : "(%s, %s, %s, %s, 'U')".formatted(id, seq, text(city), text(note));
    }

    private static String text(String value) {
      return value.equals("NULL") ? "NULL::VARCHAR" : "'" + value + "'";
    }
  }

  @RegisterExtension final TestLake lake = new TestLake();

  static Stream<Arguments> cases() {
    return IntStream.range(0, SEEDS)
        .boxed()
        .flatMap(
            seed ->
                Stream.of(Route.values())
                    .map(
                        route ->
                            Arguments.of(
                                2 * seed + List.of(Route.values()).indexOf(route), route)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anyDeliveryGivesTheTablesOfOneSortedPass(int seed, Route route) throws InterruptedException {
    var random = new Random(seed * 7919L);
    List<Event> events = events(random);
    List<Event> deliveries = new ArrayList<>(events);
    events.stream().filter(event -> random.nextInt(4) == 0).forEach(deliveries::add);
    Collections.shuffle(deliveries, random);
    Tealrun rival = lake.connect(builder -> builder);
    List<Event> delivered = new ArrayList<>();
    for (int round = 0; delivered.size() < deliveries.size(); round++) {
      int size = deliveries.size() / 8 + random.nextInt(deliveries.size() / 3);
      List<Event> batch =
          deliveries.subList(
              delivered.size(), Math.min(deliveries.size(), delivered.size() + size));
      delivered.addAll(batch);
      if (round == 1) {
        fail(deliver(lake.con(), route, batch));
      }
      if (round % 3 == 2) {
        List<Task> half = deliver(rival, route, batch.subList(0, (batch.size() + 1) / 2));
        CompletableFuture<RunResult> other = CompletableFuture.supplyAsync(() -> rival.run(half));
        lake.con()
            .run(deliver(lake.con(), route, batch.subList(batch.size() / 2, batch.size())))
            .orThrow();
        other.join().orThrow();
      } else {
        List<Task> tasks = deliver(lake.con(), route, batch);
        interrupt(tasks, random.nextInt(400));
        lake.con().run(tasks).orThrow();
      }
      if (route == Route.CHANGES && random.nextBoolean()) {
        lake.con().sql("DELETE FROM feed WHERE seq < " + random.nextInt(12));
      }
      assertThat(lake.rows("SELECT id, seq, city, note FROM latest"))
          .containsExactlyInAnyOrderElementsOf(latest(delivered));
      assertThat(lake.rows("SELECT id, city, note, seq, valid_from, valid_to FROM history"))
          .containsExactlyInAnyOrderElementsOf(history(delivered));
    }

    assertThat(lake.con().run(tasks(values(events))).orThrow().tasks())
        .allMatch(task -> task.status() == TaskResult.Status.SKIPPED);
  }

  /** The check fails once rows and task state are staged. */
  private void fail(List<Task> tasks) {
    for (Task task : tasks) {
      assertThat(lake.run(((SqlTask) task).check(Check.sql("SELECT 1"))).failure()).isPresent();
    }
  }

  /** Whenever the interrupt comes, the next run has to give the same tables. */
  private void interrupt(List<Task> tasks, int afterMillis) throws InterruptedException {
    var run = new Thread(() -> lake.con().run(tasks));
    run.start();
    run.join(1 + afterMillis);
    run.interrupt();
    run.join();
  }

  private static List<Event> events(Random random) {
    List<Event> events = new ArrayList<>();
    for (int id = 0; id < 40; id++) {
      for (int seq = 0; seq < 12; seq++) {
        if (random.nextInt(2 + id % 4) == 0) {
          events.add(
              new Event(
                  id,
                  seq,
                  List.of("a", "a", "A", "NULL").get(random.nextInt(4)),
                  List.of("x", "y", "NULL").get(random.nextInt(3)),
                  random.nextInt(5) == 0));
        }
      }
    }
    return events;
  }

  private static String values(List<Event> events) {
    return events.stream().map(Event::sql).collect(joining(", ", "FROM (VALUES ", ") " + COLUMNS));
  }

  private static List<Task> deliver(Tealrun con, Route route, List<Event> batch) {
    if (route == Route.DIRECT) {
      return tasks(values(batch));
    }
    con.sql(values(batch)).write().mode(Mode.APPEND).saveAsTable("feed");
    return tasks("FROM changes('feed')");
  }

  private static List<Task> tasks(String query) {
    return Stream.of(Task.sql("latest", Mode.MERGE), Task.sql("history", Mode.SCD2).track("city"))
        .<Task>map(
            task ->
                task.query(query).key("id").sequenceBy("seq").deleteWhen("op = 'D'").except("op"))
        .toList();
  }

  private static List<Event> sorted(List<Event> events) {
    return events.stream()
        .distinct()
        .sorted(Comparator.comparing(Event::id).thenComparing(Event::seq))
        .toList();
  }

  private static List<String> latest(List<Event> events) {
    Map<Integer, Event> last = new TreeMap<>();
    sorted(events).forEach(event -> last.put(event.id(), event));
    return last.values().stream()
        .filter(event -> !event.deletes())
        .map(event -> "%s|%s|%s|%s".formatted(event.id(), event.seq(), event.city(), event.note()))
        .toList();
  }

  private static List<String> history(List<Event> events) {
    List<String> rows = new ArrayList<>();
    Map<Integer, Event> open = new TreeMap<>();
    for (Event event : sorted(events)) {
      Event version = open.remove(event.id());
      if (version != null && !event.deletes() && version.city().equals(event.city())) {
        open.put(
            event.id(), new Event(event.id(), version.seq(), event.city(), event.note(), false));
        continue;
      } else if (version != null) {
        rows.add(row(version, String.valueOf(event.seq())));
      }
      if (!event.deletes()) {
        open.put(event.id(), event);
      }
    }
    open.values().forEach(version -> rows.add(row(version, "NULL")));
    return rows;
  }

  private static String row(Event version, String to) {
    return "%s|%s|%s|%s|%4$s|%s"
        .formatted(version.id(), version.city(), version.note(), version.seq(), to);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void datedSnapshotsMayComeInAnyOrder(int seed) {
    var random = new Random(seed);
    List<Event> rows =
        events(random).stream().filter(event -> event.seq() < 6 && !event.deletes()).toList();
    List<Integer> days = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5));
    Collections.shuffle(days, random);
    for (List<Integer> batch :
        List.of(days.subList(0, 2), days.subList(1, 4), days.subList(4, 5), days.subList(5, 6))) {
      lake.con()
          .sql(values(rows.stream().filter(row -> batch.contains(row.seq())).toList()))
          .write()
          .mode(Mode.SCD2)
          .key("id")
          .sequenceBy("seq")
          .deleteMissing()
          .track("city")
          .except("op")
          .saveAsTable("history");
    }

    List<Event> events = new ArrayList<>(rows);
    for (int id = 0; id < 40; id++) {
      for (int day : days) {
        var absence = new Event(id, day, "NULL", "NULL", true);
        if (rows.stream().noneMatch(row -> row.id() == absence.id() && row.seq() == day)) {
          events.add(absence);
        }
      }
    }
    assertThat(lake.rows("SELECT id, city, note, seq, valid_from, valid_to FROM history"))
        .containsExactlyInAnyOrderElementsOf(history(events));
  }

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }
}
