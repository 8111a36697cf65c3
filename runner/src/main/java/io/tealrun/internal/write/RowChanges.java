package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The rows that one transaction inserts, updates and deletes, gathered in DuckDB. Every operation
 * that changes single rows fills one, and {@link RowChangeWriter} turns it into files.
 *
 * <p>Each change has an {@link #ACTION}, the position in {@link #target} of the row that it is for,
 * and the values that the row is to have.
 */
final class RowChanges {
  private static final String TABLE = "tealrun__changes";
  static final String ACTION = "tealrun__action";
  static final String POSITION = TableScan.FILE_NUMBER + ", " + TableScan.ROW_POSITION;

  /** What becomes of a row. */
  enum Action {
    INSERT,
    UPDATE,
    DELETE,
    /** An update that would change no value. */
    KEEP;

    private static final List<Action> BY_CODE = List.of(values());

    static Action withCode(int code) {
      return BY_CODE.get(code);
    }

    String sql() {
      return String.valueOf(BY_CODE.indexOf(this));
    }
  }

  private final RowWriter writer;
  private final List<DataFile> files;
  private final List<DataFile> dropped;
  private final String target;
  private final List<String> included = new ArrayList<>();
  private final List<String> positions = new ArrayList<>();
  private boolean hasTable;

  /** For a table that consists of these files. */
  RowChanges(RowWriter writer, List<DataFile> files) {
    this(writer, files, List.of());
  }

  /** For a table that also has the {@code dropped} files, which are deleted whole. */
  RowChanges(RowWriter writer, List<DataFile> files, List<DataFile> dropped) {
    this.writer = writer;
    this.files = files;
    this.dropped = dropped;
    this.target = writer.session().view(scan());
  }

  /**
   * Deletes the rows that meet a condition. A file is not opened if the log shows that all its rows
   * do.
   *
   * @param select makes a query of a select list, a view and a condition
   */
  static RowChanges deleting(
      RowWriter writer, List<DataFile> files, String condition, Select select) {
    Set<DataFile> going = new LinkedHashSet<>(files);
    going.removeIf(file -> file.liveRows().isEmpty());
    for (String stays : List.of("NOT (%s)", "(%s) IS NULL")) {
      writer
          .session()
          .filesFor(
              writer.scan(List.copyOf(going)).withPositions(),
              view -> select.of(POSITION, view, stays.formatted(condition)))
          .forEach(going::remove);
    }
    var changes =
        new RowChanges(
            writer,
            files.stream().filter(file -> !going.contains(file)).toList(),
            List.copyOf(going));
    changes.addDeletes(select.of(having(Action.DELETE) + POSITION, changes.target(), condition));
    return changes;
  }

  /** Makes the query of some rows of a view. */
  interface Select {
    Statement of(String columns, String view, String condition);
  }

  /** The start of a select list for changes of one kind. */
  static String having(Action action) {
    return action.sql() + " AS " + ACTION + ", ";
  }

  /** A condition that holds for changes of these kinds. */
  static String are(Action... actions) {
    return Stream.of(actions).map(Action::sql).collect(joining(", ", ACTION + " IN (", ")"));
  }

  RowWriter writer() {
    return writer;
  }

  /** The table's columns that can hold a value, under the names that SQL knows them by. */
  Struct columns() {
    return VoidColumns.omit((Struct) writer.definition().schema().mapFields(Field::unmapped));
  }

  /**
   * A view of the table with its rows' positions. The transaction depends on what is read of it.
   */
  String target() {
    return target;
  }

  /** What {@link #target} is a view of. */
  TableScan scan() {
    return writer.scan(files).withPositions();
  }

  /** The files of {@link #target}, in the order of their numbers. */
  List<DataFile> files() {
    return files;
  }

  /** The files that are deleted whole, without a change for each row. */
  List<DataFile> dropped() {
    return dropped;
  }

  /** Adds a query's rows, whose columns are matched by name. */
  void add(Statement query) {
    add(query, sql -> sql);
  }

  /** As {@link #add}, for the query that {@code wrap} puts around a user's. */
  void add(Statement query, UnaryOperator<String> wrap) {
    createTable();
    writer
        .session()
        .followUp(
            query,
            sql ->
                writer
                    .session()
                    .duckdb()
                    .keep("INSERT INTO " + TABLE + " BY NAME " + wrap.apply(sql)));
  }

  /**
   * Adds a query's rows without copying them. It has every column in order, and reads only tables
   * that will not change. {@code theirPositions} gives the same rows without their values.
   */
  void include(String query, String theirPositions) {
    included.add(query);
    positions.add(theirPositions);
  }

  /** As {@link #add}, and quicker, for a query of just an action and a position. */
  void addDeletes(Statement query) {
    String table = TABLE + "_" + included.size();
    writer
        .session()
        .followUp(
            query,
            sql -> writer.session().duckdb().keep("CREATE TEMP TABLE " + table + " AS " + sql));
    include(
        columns().fields().stream()
            .map(field -> ", NULL::" + field.type().sql() + " AS " + identifier(field.name()))
            .collect(joining("", "SELECT *", " FROM " + table)),
        "FROM " + table);
  }

  private void createTable() {
    if (!hasTable) {
      writer
          .session()
          .duckdb()
          .execute(
              columns().fields().stream()
                  .map(field -> identifier(field.name()) + " " + field.type().sql())
                  .collect(
                      joining(
                          ", ",
                          "CREATE TEMP TABLE %s (%s TINYINT, %s BIGINT, %s BIGINT, "
                              .formatted(
                                  TABLE, ACTION, TableScan.FILE_NUMBER, TableScan.ROW_POSITION),
                          ")")));
      include("FROM " + TABLE, "SELECT %s, %s FROM %s".formatted(ACTION, POSITION, TABLE));
      hasTable = true;
    }
  }

  /** The changes so far, as an item of a FROM clause. */
  String rows() {
    return union(included);
  }

  private String union(List<String> parts) {
    if (parts.isEmpty()) {
      createTable();
    }
    return "(" + String.join(" UNION ALL ", parts) + ")";
  }

  /** A query of the values of the changes of these kinds. */
  String values(Action... actions) {
    return "SELECT * EXCLUDE (%s, %s) FROM %s WHERE %s"
        .formatted(ACTION, POSITION, rows(), are(actions));
  }

  /** Fails if two changes are for one row. */
  void checkOneEach(String place) {
    String repeated =
        "SELECT %1$s FROM %2$s WHERE NOT %3$s GROUP BY %1$s HAVING count(*) > 1"
            .formatted(POSITION, rows(), are(Action.INSERT));
    if (writer.session().duckdb().hasRows(repeated)) {
      writer.refuse(
          writer.sql(
              "SELECT * EXCLUDE (%1$s) FROM %2$s SEMI JOIN (%3$s) USING (%1$s)"
                  .formatted(POSITION, target, repeated)),
          "%s: Cannot write %s, as it is not clear which source row should win. Leave one for each row of the table. More than one source row would change "
              .formatted(place, writer.table().name()));
    }
  }

  /** Call it once all changes have been added. */
  ChangedPositions positions() {
    return new ChangedPositions(writer.session().duckdb(), union(positions), files);
  }
}
