package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.util.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PDF files, as a row for each page. DuckDB reads a CSV copy of each one's text. */
final class PdfFormat implements FileFormat {
  private static final List<String> OWN =
      List.of("allow_textless", "sort_by_position", "hive_partitioning", ZipMembers.OPTION);
  private static final Set<String> PASSED_ON =
      Set.of("allow_empty", "hive_types", "hive_types_autocast");

  /** Each thread holds one file's fonts and one page's glyphs. */
  private static final long HEAP_PER_THREAD = 128L << 20;

  private static final int PROBLEMS_SHOWN = 10;

  @Override
  public String reader() {
    return "read_csv";
  }

  @Override
  public List<String> plannedOptions() {
    return List.of(
        "auto_detect",
        "columns",
        "header",
        "quote",
        "escape",
        "new_line",
        "allow_quoted_nulls",
        "parallel");
  }

  @Override
  public boolean passesOn(String option) {
    return PASSED_ON.contains(option);
  }

  @Override
  public List<String> extensions() {
    return List.of("pdf");
  }

  @Override
  public boolean namesItsFiles() {
    return true;
  }

  @Override
  public void checkInstalled() {
    extractor();
  }

  private static PdfExtractor extractor() {
    return Services.require(PdfExtractor.class, "tealrun-pdf", "Reading a PDF file");
  }

  @Override
  public ReadPlan plan(FileRead read) throws IOException {
    checkOptions(read.options());
    List<FileColumn> columns =
        List.of(
            new FileColumn("filename", ColumnTypes.TEXT, new ColumnProfile()),
            new FileColumn("page", "INTEGER", new ColumnProfile()),
            new FileColumn("text", ColumnTypes.TEXT, new ColumnProfile()));
    List<InputFile> copies = copy(read);
    List<String> names = columns.stream().map(FileColumn::name).toList();
    copies.forEach(copy -> read.shapes().accept(new FileShape(copy.name(), names, true)));
    return new ReadPlan(
        copies.isEmpty() ? List.of(withoutPages(read)) : copies,
        Map.of(
            "auto_detect",
            "false",
            "columns",
            FileColumn.option(columns),
            "header",
            "false",
            "quote",
            "'\"'",
            "escape",
            "'\"'",
            // DuckDB would go by the first line break, which may be one within a page's text.
            "new_line",
            "'\\n'",
            "allow_quoted_nulls",
            "false",
            // DuckDB's threads guess where rows start, which text of several lines can upset.
            "parallel",
            "false"),
        columns);
  }

  /** Given no file at all, DuckDB would forget the columns. */
  private static InputFile withoutPages(FileRead read) throws IOException {
    InputFile copy = read.newCopy(new InputFile(Path.of(""), "no file", List.of()));
    Files.createFile(copy.path());
    return copy;
  }

  private static void checkOptions(ReadOptions options) {
    options.allowOnly(
        "read_pdf", Stream.concat(OWN.stream(), PASSED_ON.stream().sorted()).toList());
  }

  /** Goes on past a bad file, so that one error names all that have to be put right. */
  private static List<InputFile> copy(FileRead read) throws IOException {
    var copier =
        new PdfCopier(
            extractor(),
            read.options().flag("allow_textless").orElse(false),
            read.options().flag("sort_by_position").orElse(true),
            read.notes());
    SortedMap<String, QueryException> problems = new ConcurrentSkipListMap<>();
    long affordable = Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD);
    List<InputFile> copies =
        Parallel.map(
            read.files(),
            (int) Math.min(read.threads(), affordable),
            file -> {
              InputFile copy = read.newCopy(file);
              try {
                copier.copy(file, copy);
              } catch (QueryException e) {
                problems.put(file.name(), e);
              }
              return copy;
            });
    if (!problems.isEmpty()) {
      throw new QueryException(describe(problems), problems.get(problems.firstKey()));
    }
    return copies;
  }

  private static String describe(SortedMap<String, QueryException> problems) {
    String shown =
        problems.entrySet().stream()
            .limit(PROBLEMS_SHOWN)
            .map(problem -> problem.getKey() + ": " + problem.getValue().getMessage())
            .collect(Collectors.joining("\n"));
    return problems.size() == 1
        ? shown
        : "%s PDF files cannot be read%s:\n%s"
            .formatted(
                problems.size(),
                problems.size() > PROBLEMS_SHOWN ? ", of which these are the first" : "",
                shown);
  }
}
