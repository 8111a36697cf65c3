package io.tealrun.spark;

import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.QueryException;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.write.ClusterFolder;
import io.tealrun.internal.write.ClusterQuery;
import io.tealrun.internal.write.RowChecks;
import io.tealrun.internal.write.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Spark's part in one transaction. All that Spark makes is a Delta table in the transaction's
 * folder, so no row has to come back in a reply, and a log tells which files count. The files for
 * the real table are those of such a table with the same definition.
 */
final class SparkJob implements ClusterQuery.Job {
  /** The properties that decide what a data file and its statistics hold. */
  private static final Pattern SHAPES_FILES =
      Pattern.compile(
          "delta\\.(columnMapping\\.|constraints\\.|dataSkipping|parquet\\.|targetFileSize|autoOptimize\\.optimizeWrite).*");

  /**
   * A query's column may have any name, and brings along the default of the column it came from.
   */
  private static final String FOR_ANY_COLUMN =
      "'delta.columnMapping.mode' = 'name', 'delta.feature.allowColumnDefaults' = 'supported'";

  private final SparkTask task;
  private final Transaction transaction;
  private final ClusterFolder folder;
  private final ClusterSession spark;
  private final PinnedTables pinned;
  private DeltaType.Struct queryColumns = new DeltaType.Struct(List.of());
  private TableDefinition written = TableDefinition.empty();

  SparkJob(SparkTask task, Transaction transaction, ClusterFolder folder) {
    this.task = task;
    this.transaction = transaction;
    this.folder = folder;
    this.pinned = new PinnedTables(task.lakehouse(), transaction.session(), folder);
    // A mistyped name need not wait for a cluster to start.
    task.queries().forEach(pinned::definitions);
    this.spark = task.spark().get();
  }

  @Override
  public TableSnapshot rows() {
    return compute("");
  }

  @Override
  public TableSnapshot columns() {
    return compute(" LIMIT 0");
  }

  private TableSnapshot compute(String limit) {
    SparkQuery query = task.query();
    TableSnapshot table = store(query.source(), pinned.select("*", query) + limit);
    queryColumns = table.definition().schema();
    queryColumns.fields().forEach(this::checkAliased);
    return table;
  }

  /** Spark calls an expression by its text, as in {@code count(1)}. */
  private void checkAliased(Field column) {
    String name = column.name();
    if (name.contains("(")
        && !task.query().text().contains(SparkDialect.name(name))
        && !pinned.haveColumn(name)) {
      throw new QueryException(
          task.query().source()
              + ": The column "
              + name
              + " needs a name. Add AS and one after it.");
    }
  }

  private TableSnapshot store(String source, String query) {
    Location place = folder.newScratch();
    spark.execute(
        source,
        "CREATE TABLE %s USING delta TBLPROPERTIES (%s) AS %s"
            .formatted(SparkDialect.table(place), FOR_ANY_COLUMN, query));
    return versionFrom(0, new DeltaTable("Spark's rows", place));
  }

  /** Spark's word that it has written is not taken. */
  private static TableSnapshot versionFrom(long first, DeltaTable table) {
    return table
        .latest()
        .filter(snapshot -> snapshot.version() >= first)
        .orElseThrow(
            () ->
                new QueryException(
                    "Spark says that it wrote %s, but that is not there. The cluster needs the storage that this machine has, at the same address."
                        .formatted(table.location().url())));
  }

  @Override
  public List<DataFile> write(TableDefinition definition, List<Field> given, List<Field> sortBy) {
    SparkLimits.checkWritable(task.table(), transaction.base(), definition);
    SparkQuery query = task.query();
    String values =
        new SparkCasts(query.source(), task.table(), queryColumns).select(definition, given);
    String order =
        sortBy.isEmpty()
            ? ""
            : Stream.concat(definition.partitionFields().stream(), sortBy.stream())
                .map(column -> SparkDialect.name(column.name()) + " NULLS LAST")
                .collect(joining(", ", " ORDER BY ", ""));
    var files = new DeltaTable("Spark's files", folder.data());
    var note = new CommitNote(Operation.WRITE, Map.of(), Map.of(), /* blindAppend= */ false);
    files.commit(Optional.empty(), new Change(forFiles(definition), List.of(), List.of(), note));
    spark.execute(
        query.source(),
        "INSERT INTO "
            + SparkDialect.table(folder.data())
            + " "
            + pinned.select(values, query)
            + order);
    written = definition;
    return versionFrom(1, files).files().stream()
        .filter(file -> file.storedRows().orElseThrow() > 0)
        .toList();
  }

  private static TableDefinition forFiles(TableDefinition definition) {
    Map<String, String> properties = new HashMap<>(definition.properties());
    properties.keySet().removeIf(SHAPES_FILES.asMatchPredicate().negate());
    if (!definition.clusteringColumns().isEmpty()) {
      // The protocol asks for the statistics of those columns, wherever they stand.
      properties.remove("delta.dataSkippingStatsColumns");
      properties.put("delta.dataSkippingNumIndexedCols", "-1");
    }
    return new TableDefinition(
        definition.schema(),
        definition.partitionColumns(),
        properties,
        List.of(),
        Optional.empty());
  }

  @Override
  public Optional<ClusterQuery.Failing> check(Check check, int examples) {
    SparkQuery badRows = new SparkChecks(task, written, pinned, transaction.base()).badRows(check);
    String result =
        SparkDialect.name(RowChecks.RESULT)
            + " AS (SELECT * FROM "
            + SparkDialect.table(folder.data())
            + ")";
    TableSnapshot counted =
        store(badRows.source(), pinned.select("count(*) AS n", badRows, result));
    long count = onlyValueOf(counted);
    return count == 0
        ? Optional.empty()
        : Optional.of(
            new ClusterQuery.Failing(
                count,
                store(
                    badRows.source(), pinned.select("*", badRows, result) + " LIMIT " + examples)));
  }

  private long onlyValueOf(TableSnapshot counted) {
    String view = "tealrun__counted_" + counted.table().location().name();
    transaction.session().defineView(view, TableScan.of(counted).as(TableScan.Kind.COPY));
    return transaction.session().duckdb().list("FROM " + view, row -> row.getLong(1)).get(0);
  }
}
