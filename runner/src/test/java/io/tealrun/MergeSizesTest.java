package io.tealrun;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A merge finds its matches in a way that depends on sizes, and each way agrees with a model. */
class MergeSizesTest {
  private static final long SEED = 1;
  private static final int KEYS = 12;

  /** Each is just beyond what counts as tiny, or well within it. */
  enum Size {
    TINY(0, 0),
    LARGER_TABLE(250_000, 0),
    LARGER_SOURCE(0, 10_001);

    final int ballastBytes;
    final int ballastRows;

    Size(int ballastBytes, int ballastRows) {
      this.ballastBytes = ballastBytes;
      this.ballastRows = ballastRows;
    }
  }

  enum Kind {
    UPSERT,
    INSERT_ONLY,
    DELETE_MISSING,
    WITHOUT_A_COLUMN,
    CHECKED
  }

  /** A table's key, as SQL of the model's, and a property that is true. */
  private record Shape(String key, String property, List<String> partitions) {}

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("k::DECIMAL(38, 0)", "delta.enableDeletionVectors", List.of()),
          new Shape("{'a': k, 'b': 'x'}", "delta.enableChangeDataFeed", List.of("v")),
          new Shape("k::VARCHAR", "delta.enableRowTracking", List.of()));

  record Row(int k, @Nullable Integer v, @Nullable String w) {}

  @RegisterExtension final TestLake lake = new TestLake();
  private final Random random = new Random(SEED);

  @ParameterizedTest
  @EnumSource
  void mergesGiveWhatTheModelDoes(Size size) {
    byte[] noise = new byte[size.ballastBytes];
    new Random(SEED).nextBytes(noise);
    var heavy = new Row(-1, 0, HexFormat.of().formatHex(noise));
    List<Row> ballast =
        Stream.concat(
                Stream.of(heavy),
                IntStream.range(0, size.ballastRows).mapToObj(n -> new Row(KEYS + n, 0, null)))
            .toList();
    for (Shape shape : SHAPES) {
      String table = "t" + SHAPES.indexOf(shape);
      // Some keys are in the table twice.
      List<Row> model = new ArrayList<>(someRows());
      model.addAll(someRows());
      model.add(heavy);
      writer(model, shape, "*")
          .mode(Mode.OVERWRITE)
          .property(shape.property(), "true")
          .saveAsTable(table);

      for (Kind kind : Kind.values()) {
        List<Row> source = Stream.concat(someRows().stream(), ballast.stream()).toList();
        WriteResult result = merge(kind, source, shape).saveAsTable(table);

        assertThat(result.changedRows().orElse(ChangedRows.NONE))
            .as("%s into %s", kind, table)
            .isEqualTo(apply(kind, source, model));
        assertThat(rowsOf(table)).as("%s into %s", kind, table).isEqualTo(sorted(model));
      }
      if (shape.property().equals("delta.enableChangeDataFeed")) {
        new ChangeReplay(lake.con(), table, 0).assertGivesLatest();
      }
    }
  }

  private List<Row> someRows() {
    return IntStream.range(0, KEYS)
        .filter(k -> random.nextBoolean())
        .mapToObj(
            k -> new Row(k, random.nextBoolean() ? 1 : null, random.nextBoolean() ? "a" : null))
        .toList();
  }

  private ResultWriter writer(List<Row> rows, Shape shape, String columns) {
    lake.con().register("given", Row.class, rows);
    ResultWriter writer =
        lake.con().sql("SELECT %s AS id, %s FROM given".formatted(shape.key(), columns)).write();
    return shape.partitions().isEmpty()
        ? writer
        : writer.partitionBy(shape.partitions().toArray(String[]::new));
  }

  private ResultWriter merge(Kind kind, List<Row> source, Shape shape) {
    ResultWriter merge =
        writer(source, shape, kind == Kind.WITHOUT_A_COLUMN ? "k, v" : "*")
            .mode(Mode.MERGE)
            .key("id");
    return switch (kind) {
      case UPSERT, WITHOUT_A_COLUMN -> merge;
      case INSERT_ONLY -> merge.insertOnly();
      case DELETE_MISSING -> merge.deleteMissing();
      case CHECKED -> merge.check(Check.minRows(source.size())).check(Check.notNull("k"));
    };
  }

  /** Merges into the model. */
  private static ChangedRows apply(Kind kind, List<Row> source, List<Row> model) {
    Map<Integer, Row> byKey = source.stream().collect(toMap(Row::k, row -> row));
    int before = model.size();
    model.removeIf(row -> kind == Kind.DELETE_MISSING && !byKey.containsKey(row.k()));
    int deleted = before - model.size();
    int updated = 0;
    for (int i = 0; i < model.size() && kind != Kind.INSERT_ONLY; i++) {
      Row old = model.get(i);
      Row given = byKey.getOrDefault(old.k(), old);
      model.set(i, kind == Kind.WITHOUT_A_COLUMN ? new Row(old.k(), given.v(), old.w()) : given);
      updated += model.get(i).equals(old) ? 0 : 1;
    }
    model.forEach(row -> byKey.remove(row.k()));
    for (Row row : byKey.values()) {
      model.add(kind == Kind.WITHOUT_A_COLUMN ? new Row(row.k(), row.v(), null) : row);
    }
    return new ChangedRows(byKey.size(), updated, deleted);
  }

  private List<Row> rowsOf(String table) {
    return sorted(lake.con().sql("SELECT k, v, w FROM " + table).list(Row.class));
  }

  private static List<Row> sorted(List<Row> rows) {
    return rows.stream().sorted(Comparator.comparing(Row::k).thenComparing(Row::toString)).toList();
  }
}
