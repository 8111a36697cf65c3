package io.tealrun.internal.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Check;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.util.Json;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The keys that are known to be unique in a table. A write that finds one so notes that in its
 * commit. The next write then has only its own rows' keys to look for, unless another commit has
 * come between that may have repeated one.
 */
final class KnownUnique implements RowChecks.UniqueKeys {
  private static final String PARAMETER = "uniqueKeys";

  /** Beyond these, reading the log could cost more than it spares. */
  private static final int MAX_COMMITS = 20;

  private final Transaction transaction;
  private final StagedRows staged;
  private final boolean replacesRows;
  private final Set<List<String>> found = new LinkedHashSet<>();

  KnownUnique(Transaction transaction, StagedRows staged, boolean replacesRows) {
    this.transaction = transaction;
    this.staged = staged;
    this.replacesRows = replacesRows;
  }

  /** The table's files once the write is made. Its commit then depends on every row. */
  List<DataFile> filesAfter() {
    Set<DataFile> removed = new HashSet<>(staged.removed());
    Stream<DataFile> staying =
        replacesRows
            ? Stream.empty()
            : transaction.readAllRows().stream().filter(file -> !removed.contains(file));
    return Stream.concat(staying, transaction.staging().added().stream()).toList();
  }

  @Override
  public String mayRepeatIn(Check.Unique check) {
    RowWriter writer = transaction.writer(staged.definition());
    List<Field> key = columns(check);
    // A join need not compare nested values as a grouping does.
    boolean isJoinable =
        key.stream()
            .noneMatch(column -> column.type().isNested() || column.type() == Primitive.VARIANT);
    if (replacesRows || !isJoinable || !wasUnique(key)) {
      return writer.view(filesAfter());
    }
    String added =
        writer.session().view(writer.scan(staged.result()).as(TableScan.Kind.FILES), List.of());
    KeyRange range =
        writer
            .session()
            .followUp(
                writer.sql("SELECT " + EventSql.names("", key) + " FROM " + added),
                sql -> KeyRange.of(writer.session().duckdb(), "(" + sql + ")", key));
    return "(FROM %s t SEMI JOIN %s s ON %s)"
        .formatted(
            range.rowsOf(writer, writer.scan(filesAfter()).as(TableScan.Kind.FILES)),
            added,
            MergeJoin.sameKey(key));
  }

  /** Whether no two rows had the same values in these columns before the write. */
  private boolean wasUnique(List<Field> key) {
    TableSnapshot base = transaction.base().orElse(null);
    if (base == null || !base.definition().schema().fields().containsAll(key)) {
      return false;
    }
    JsonNode wanted = Json.tree(names(key));
    return History.newestFirst(base, new CommitCache())
        .limit(MAX_COMMITS)
        .filter(commit -> !commit.is(Operation.OPTIMIZE) && !commit.is(Operation.DELETE))
        .findFirst()
        .flatMap(commit -> commit.parameter(PARAMETER))
        .filter(keys -> Json.parse(keys).valueStream().anyMatch(wanted::equals))
        .isPresent();
  }

  private List<Field> columns(Check.Unique check) {
    return check.columns().stream()
        .map(name -> staged.definition().schema().field(name).orElseThrow())
        .distinct()
        .toList();
  }

  @Override
  public void passed(Check.Unique check) {
    found.add(names(columns(check)));
  }

  /** What the commit is to say. */
  Map<String, String> notes() {
    return found.isEmpty() ? Map.of() : Map.of(PARAMETER, Json.print(found));
  }

  private static List<String> names(List<Field> key) {
    return key.stream().map(Field::physicalName).sorted().toList();
  }
}
