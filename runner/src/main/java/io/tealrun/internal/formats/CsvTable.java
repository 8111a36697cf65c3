package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.sql.Names;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one table that the CSV files of a call make up, with their columns matched by name. */
final class CsvTable {
  /** So that the profiles of only so many files are in memory at once. */
  private static final int FILES_AT_ONCE = 64;

  record Scanned(CsvFile file, CsvScan scan) {}

  /** Looks at every row of one file, which it may first have to turn into CSV. */
  interface Scanner {
    Scanned scan(InputFile file, int threads) throws IOException;
  }

  private final FileRead read;
  private final CsvOptions options;
  private final int threads;
  private final List<CsvFile> files = new ArrayList<>();
  private final Map<String, CsvColumn> columns = new LinkedHashMap<>();
  private long blankRows;
  private long badRows;

  /** The threads of DuckDB guess where rows start, which a value of several lines can upset. */
  private boolean parallel;

  CsvTable(FileRead read) {
    this.read = read;
    this.options = new CsvOptions(read.options());
    this.threads = read.threads();
    this.parallel = read.options().flag("parallel").orElse(true);
    if (options.statesColumns()) {
      options.names().forEach(this::column);
    }
  }

  ReadPlan plan() throws IOException {
    return plan(this::scan);
  }

  ReadPlan plan(Scanner scanner) throws IOException {
    if (read.files().isEmpty()) {
      List<FileColumn> stated =
          columns.isEmpty()
              ? List.of(new FileColumn("empty", "BOOLEAN", new ColumnProfile()))
              : settle();
      return plan(List.of(), stated, ",", false);
    }
    for (int from = 0; from < read.files().size(); from += FILES_AT_ONCE) {
      List<InputFile> batch =
          read.files().subList(from, Math.min(from + FILES_AT_ONCE, read.files().size()));
      Parallel.map(batch, threads, file -> scanner.scan(file, Math.max(1, threads / batch.size())))
          .forEach(this::add);
    }
    note(blankRows, "empty");
    note(badRows, "malformed");
    List<FileColumn> settled = settle();
    CsvLayout layout = files.get(0).layout();
    ReadPlan plan =
        plan(
            Parallel.map(files, threads, file -> readable(file, layout)),
            settled,
            layout.dialect().delimiter(),
            layout.header().isPresent());
    new NestedTexts(read, options.ignoresErrors(), plan).check();
    return plan;
  }

  private ReadPlan plan(
      List<InputFile> files, List<FileColumn> columns, String delimiter, boolean header) {
    return new ReadPlan(
        files,
        Map.of(
            "auto_detect",
            "false",
            "columns",
            FileColumn.option(columns),
            "delim",
            string(delimiter),
            "header",
            String.valueOf(header),
            "parallel",
            String.valueOf(parallel)),
        columns);
  }

  private Scanned scan(InputFile file, int ownThreads) {
    try {
      CsvLayout layout = new CsvLayoutFinder(file, options, read).find();
      CsvScan scan = CsvScan.of(file, layout, options, ownThreads);
      int used = usedColumns(layout, scan, options);
      List<String> names = CsvNames.of(layout, options).subList(0, used);
      boolean regular =
          scan.isRegular()
              && options.input().isNative(file)
              && layout.skip() == 0
              && layout.width() == used;
      return new Scanned(
          new CsvFile(file, layout, names, marks(layout, names, scan), regular), scan);
    } catch (IOException e) {
      throw options.input().unreadable(file, e);
    }
  }

  /** A spreadsheet saves the empty columns beside its table too. */
  static int usedColumns(CsvLayout layout, CsvScan scan, CsvOptions options) {
    List<String> header = layout.header().orElse(List.of());
    int used = layout.columns();
    while (used > Math.max(1, options.names().size())
        && used <= header.size()
        && header.get(used - 1).isBlank()
        && scan.columns.get(used - 1).isEmpty()) {
      used--;
    }
    return used;
  }

  private List<DecimalMark> marks(CsvLayout layout, List<String> names, CsvScan scan) {
    int inFile =
        scan.columns.stream()
            .filter(column -> column.hasOnly(Spelling.NUMBERS))
            .mapToInt(ColumnProfile::spellings)
            .reduce(0, (one, other) -> one | other);
    String delimiter = layout.dialect().delimiter();
    // Between commas, a comma in a value is as likely to be that of a list.
    int evidence = delimiter.equals(",") ? inFile & ~Spelling.DECIMAL_COMMA.bit : inFile;
    return IntStream.range(0, names.size())
        .mapToObj(
            column -> {
              boolean numeric = options.wantsNumbers(names.get(column), column, read.targetTypes());
              DecimalMark mark =
                  DecimalMark.of(scan.columns.get(column), evidence, delimiter, options, numeric);
              boolean guessed = mark.respells() && !numeric && options.decimalMark().isEmpty();
              return guessed && read.targetTypes().wantsText() ? DecimalMark.TEXT : mark;
            })
        .toList();
  }

  private void add(Scanned scanned) {
    CsvFile file = scanned.file();
    checkBelongs(file);
    for (int position = 0; position < file.names().size(); position++) {
      column(file.names().get(position))
          .add(scanned.scan().columns.get(position), file.marks().get(position));
    }
    files.add(file);
    read.shapes().accept(new FileShape(file.file().name(), file.names(), !scanned.scan().rowless));
    parallel &= !scanned.scan().rowLikeValues;
    blankRows += scanned.scan().blankRows;
    badRows += scanned.scan().badRows;
  }

  /** A file of another table, or one whose header is missing, would add columns of NULLs. */
  private void checkBelongs(CsvFile file) {
    if (!files.isEmpty()
        && !read.options().flag("union_by_name").orElse(false)
        && file.names().stream().map(Names::fold).noneMatch(columns::containsKey)) {
      throw file.file()
          .error(
              "It shares no column with %s. If it lacks a header, read it apart; to combine them all the same, give the reader the option union_by_name = true."
                  .formatted(files.get(0).file().name()));
    }
  }

  private CsvColumn column(String name) {
    return columns.computeIfAbsent(Names.fold(name), unused -> new CsvColumn(name));
  }

  private void note(long rows, String kind) {
    if (rows > 0) {
      read.notes()
          .accept(rows + " " + kind + (rows == 1 ? " row was skipped" : " rows were skipped"));
    }
  }

  private List<FileColumn> settle() throws IOException {
    List<CsvColumn> all = List.copyOf(columns.values());
    List<String> names = all.stream().map(column -> column.name).toList();
    if (options.normalizesNames() && options.names().isEmpty()) {
      names = CsvNames.normalized(names, read.files().get(0), read);
    }
    options.checkTypesNameColumns(names);
    var types = new TypeNames(read.session());
    Optional<List<String>> candidates =
        options.typeCandidates().map(list -> list.stream().map(types::canonical).toList());
    StatedFormats formats = StatedFormats.of(read);
    List<ColumnProfile> profiles = all.stream().map(column -> column.values).toList();
    List<FileColumn> settled = new ArrayList<>();
    for (CsvColumn column : all) {
      String name = names.get(settled.size());
      String stated = options.statedType(name, settled.size()).map(types::canonical).orElse(null);
      if (stated == null && candidates.isPresent()) {
        stated = ColumnTypes.among(candidates.get(), column.values);
      }
      settled.add(column.settle(name, stated, profiles, formats, read));
      if (stated != null) {
        column.checkStated(
            settled.get(settled.size() - 1), options.ignoresErrors(), read.session());
      }
    }
    return settled;
  }

  /** The file itself, or a copy that has the table's columns and the first file's layout. */
  private InputFile readable(CsvFile file, CsvLayout layout) throws IOException {
    List<@Nullable UnaryOperator<String>> respellings = new ArrayList<>();
    for (int position = 0; position < file.names().size(); position++) {
      respellings.add(column(file.names().get(position)).respelling(file.marks().get(position)));
    }
    List<String> names = List.copyOf(columns.keySet());
    if (file.isReadAs(names, layout) && respellings.stream().allMatch(Objects::isNull)) {
      return file.file();
    }
    InputFile copy = read.newCopy(file.file());
    file.copyTo(copy, names, layout, respellings, options);
    return copy;
  }
}
