package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.internal.duckdb.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Parquet. Left alone, DuckDB reads every file as if it had the first one's columns. Here files
 * that differ are united by name, once it is known that this changes no value.
 */
public final class ParquetFormat implements FileFormat {
  private static final String UNION = "union_by_name";

  private final Predicate<String> isUsed;

  ParquetFormat() {
    this(column -> true);
  }

  /** Looks only at the values of these top-level columns. The files may lack the others' bytes. */
  public ParquetFormat(Predicate<String> isUsed) {
    this.isUsed = isUsed;
  }

  @Override
  public String reader() {
    return "read_parquet";
  }

  @Override
  public List<String> plannedOptions() {
    return List.of(UNION);
  }

  @Override
  public boolean passesOn(String option) {
    return !option.equals(UNION);
  }

  @Override
  public List<String> extensions() {
    return List.of("parquet");
  }

  @Override
  public ReadPlan plan(FileRead read) throws IOException {
    List<InputFile> files = read.files();
    boolean stated = read.options().get(UNION).isPresent();
    boolean union = read.options().flag(UNION).orElse(false);
    if (!files.isEmpty() && read.options().get("schema").isPresent()) {
      ParquetSchemaOption.check(read, read.options().values().path("schema"));
    }
    if (files.isEmpty() || read.options().get("schema").isPresent()) {
      return new ReadPlan(files, Map.of(UNION, String.valueOf(union)), List.of());
    }
    var reader = new ParquetReader(read);
    if (stated && !union) {
      return plan(reader, files, false, reader.columns(files.subList(0, 1)));
    }
    List<ParquetGroup> groups = ParquetGroup.of(read, reader);
    for (ParquetGroup group : groups) {
      reader.checkDecimals(group, isUsed);
      read.shapes()
          .accept(
              new FileShape(
                  group.first().name(), group.columns().stream().map(Column::name).toList(), true));
    }
    return groups.stream().map(ParquetGroup::columns).distinct().count() == 1
        ? plan(reader, files, union, groups.get(0).columns())
        : unite(read, reader, groups);
  }

  private ReadPlan unite(FileRead read, ParquetReader reader, List<ParquetGroup> groups)
      throws IOException {
    List<InputFile> files = new ArrayList<>(read.files());
    List<Column> columns = reader.columns(groups.stream().map(ParquetGroup::first).toList());
    List<Column> exact =
        new ParquetUnion(reader, groups, read.options().flag(UNION).orElse(false))
            .exactTypes(columns, isUsed);
    List<Column> widened = exact.stream().filter(column -> !columns.contains(column)).toList();
    if (!widened.isEmpty()) {
      // DuckDB takes no types beside union_by_name, but does take them from a file with no rows.
      InputFile types = read.newCopy(files.get(0));
      read.session().execute(copyOfNoRows(widened, types));
      files.add(types);
    }
    return plan(reader, files, true, exact);
  }

  /** Whether this is a plan for Parquet files that are all read with the same columns. */
  public static boolean hasOneSchema(FileFormat format, ReadPlan plan) {
    return format instanceof ParquetFormat && "false".equals(plan.options().get(UNION));
  }

  /** A plan for one new file that has the columns of another plan, but no rows or statistics. */
  public static ReadPlan withoutRows(ReadPlan plan, InputFile file, Session session) {
    List<Column> columns =
        plan.columns().stream().map(column -> new Column(column.name(), column.type())).toList();
    session.execute(copyOfNoRows(columns, file));
    return new ReadPlan(List.of(file), Map.of(UNION, "false"), plan.columns());
  }

  private static String copyOfNoRows(List<Column> columns, InputFile file) {
    return columns.stream()
        .map(column -> "NULL::" + column.type() + " AS " + identifier(column.name()))
        .collect(
            joining(
                ", ",
                "COPY (SELECT ",
                " LIMIT 0) TO " + string(file.path().toString()) + " (FORMAT parquet)"));
  }

  private static ReadPlan plan(
      ParquetReader reader, List<InputFile> files, boolean union, List<Column> columns) {
    return new ReadPlan(
        files,
        Map.of(UNION, String.valueOf(union)),
        columns.stream()
            .map(
                column ->
                    new FileColumn(
                        column.name(),
                        column.type(),
                        new ColumnProfile(),
                        reader.locator(files, column)))
            .toList());
  }
}
