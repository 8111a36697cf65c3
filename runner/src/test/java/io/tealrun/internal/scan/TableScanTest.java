package io.tealrun.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.TestLake;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.FileCache;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Stores;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table's file {@code p} is partition {@code p}, and holds ten rows from {@code n = 10 p}. */
class TableScanTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private final Database database =
      new Database(new Database.Settings(ZoneOffset.UTC, Optional.empty(), Optional.empty()));
  private final Stores stores = new Stores(FileCache.Settings.defaults(), transfer -> {});
  private final CacheLease lease = stores.cache().lease();
  private final Session session = database.session();
  private final TableViews views =
      new TableViews(
          session, new ScanProbe(database.scratch()), new LocalCopies(lease), new Footers());
  private TableSnapshot snapshot;

  @BeforeEach
  void fourFiles() {
    session.execute("USE " + session.catalog());
    for (int p = 0; p < 4; p++) {
      lake.con()
          .sql("SELECT %1$d AS p, %1$d * 10 + range AS n FROM range(10)".formatted(p))
          .write()
          .mode(Mode.APPEND)
          .partitionBy("p")
          .saveAsTable("t");
    }
    snapshot = new DeltaTable("t", new LocalLocation(lake.tableFolder("t"))).latest().orElseThrow();
  }

  @AfterEach
  void close() {
    database.close();
    lease.close();
    stores.close();
  }

  @Test
  void positionsCountAllOfTheFilesThoughSomeAreSkipped() {
    String query =
        "SELECT concat_ws(' ', n, %s, %s) FROM %s WHERE n IN (13, 37) ORDER BY n"
            .formatted(
                TableScan.FILE_NUMBER,
                TableScan.ROW_POSITION,
                views.own().add(TableScan.of(snapshot).withPositions()));
    views.prepareFor(query);

    assertThat(session.strings(query)).containsExactly("13 1 3", "37 3 7");
    assertThat(views.report()).contains("2 of 4 files read");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      FROM $t ; 0123
      FROM $t WHERE p = 2 ; 2
      FROM $t WHERE p = 1 OR p = 3 ; 13
      FROM $t WHERE n BETWEEN 15 AND 25 ; 12
      FROM $t WHERE n % 10 = 0 ; 0123
      FROM $t WHERE p = 0 OR tealrun__row_position = 1 ; 0123
      FROM $t WHERE p = 0 UNION FROM $t WHERE n > 35 ; 03
      FROM $t WHERE p = 0 AND n < (SELECT max(n) FROM $t) ; 0123
      FROM $t WHERE no_such_column ; 0123
      """)
  void aFilterJudgesFilesThatTheScanNeverHad(String query, String selected) {
    for (int files = 0; files < 3; files++) {
      views.prepareFor(query.replace("$t", views.own().add(scanOfFirst(files).withPositions())));
      assertThat(selected(snapshot.definition())).isEqualTo(selected);
    }
  }

  @Test
  void filtersAddUpAndScansOfChosenFilesDoNotCount() {
    String table = views.own().add(TableScan.of(snapshot));
    views.prepareFor("FROM " + views.own().add(scanOfFirst(2).as(TableScan.Kind.FILES)));
    assertThat(filter()).isSameAs(ScanFilter.NONE);

    views.prepareFor("FROM " + table + " WHERE p = 1");
    views.prepareFor("FROM " + table + " WHERE n = 33");
    session.close();

    assertThat(selected(snapshot.definition())).isEqualTo("13");
  }

  @Test
  void aSmallScanOfKnownFilesNeedsNoView() {
    String view = views.own().add(scanOfFirst(2).as(TableScan.Kind.COPY));

    assertThat(session.strings("SELECT count(*) FROM " + view)).containsExactly("20");
    assertThat(session.hasRows("FROM duckdb_views() WHERE NOT internal")).isFalse();
  }

  @Test
  void aTableTooSmallToBeProbedIsReadWhole() {
    views.add("dbo", "t", scanOfFirst(1));
    views.prepareFor("FROM dbo.t WHERE p = 0");

    assertThat(filter()).isSameAs(ScanFilter.ALL);
  }

  @Test
  void aFilterIsNotTrustedUnderOtherSettings() {
    session.execute("SET TimeZone = 'Asia/Tokyo'");
    views.prepareFor("FROM " + views.own().add(TableScan.of(snapshot)) + " WHERE p >= 2");

    assertThat(filter().select(session, snapshot.definition(), snapshot.files()))
        .isEqualTo(snapshot.files().subList(2, 4));
    assertThat(selected(snapshot.definition())).isEqualTo("0123");
  }

  @Test
  void aFilterIsNotTrustedWithAnotherLayoutOrWithoutPartitionValues() {
    views.prepareFor("FROM " + views.own().add(TableScan.of(snapshot)) + " WHERE p = 1");
    List<DataFile> unknown = List.of(DataFile.written("x.parquet", Map.of(), 1, "{}"));

    assertThat(selected(snapshot.definition().withPartitionColumns(List.of()))).isEqualTo("0123");
    assertThat(filter().select(session, snapshot.definition(), unknown)).isEqualTo(unknown);
  }

  private TableScan scanOfFirst(int files) {
    return new TableScan(
        "t", snapshot.table(), snapshot.definition(), snapshot.files().subList(0, files));
  }

  private ScanFilter filter() {
    return views.filters().get(snapshot.table().location().url());
  }

  /** The partitions of the files that the filter selects in another session. */
  private String selected(TableDefinition definition) {
    try (Session other = database.session()) {
      return String.join(
          "",
          filter().select(other, definition, snapshot.files()).stream()
              .map(file -> file.partitionValues().get("p"))
              .toList());
    }
  }
}
