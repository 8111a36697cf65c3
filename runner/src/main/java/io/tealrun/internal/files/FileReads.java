package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.FileFormat;
import io.tealrun.internal.formats.FileFormats;
import io.tealrun.internal.formats.FileRead;
import io.tealrun.internal.formats.FileShape;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ParquetFormat;
import io.tealrun.internal.formats.ReadOptions;
import io.tealrun.internal.formats.ReadPlan;
import io.tealrun.internal.formats.TargetTypes;
import io.tealrun.internal.formats.ZipMembers;
import io.tealrun.internal.sql.ColumnUses;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Plans each call that a session's SQL makes of a reader which would otherwise guess, and keeps
 * what those plans found. {@link CheckedCalls} ask for them.
 */
public final class FileReads {
  private static final int MAX_NOTES = 10;

  /**
   * What a format has made of some files.
   *
   * @param hive the columns that their folders add
   */
  record Examined(ReadPlan plan, HiveColumns hive, List<String> notes) {}

  /** Enough to tell that a file has been written since. */
  private record Stamp(long size, FileTime modified) {
    static Stamp of(Path file) throws IOException {
      var attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return new Stamp(attributes.size(), attributes.lastModifiedTime());
    }
  }

  private final Session session;
  private final StandIns standIns;
  private final Findings findings;
  private final Supplier<ColumnUses> uses;

  /** The latest column of each name, which a temporary table may still hold. */
  private final Map<String, FileColumn> columnsRead = new HashMap<>();

  private final Set<String> variables = new HashSet<>();
  private final Map<InputFile, Stamp> stamps = new HashMap<>();
  private final FilesSeen seen = new FilesSeen();
  private boolean convertedNumbers;
  private Supplier<TargetTypes> targetTypes = () -> TargetTypes.NONE;

  /** Hears what a plan has found. */
  public interface Findings {
    /** Takes the files' columns, and notes on what was skipped or assumed. */
    void found(List<FileColumn> columns, List<String> notes);
  }

  /** {@code uses} are those of the statement that is being bound. */
  FileReads(Session session, CacheLease lease, Supplier<ColumnUses> uses, Findings findings) {
    this.uses = uses;
    this.session = session;
    this.standIns = new StandIns(lease);
    this.findings = findings;
  }

  /** Says which columns the rows of files may go to from now on. */
  public void expect(Supplier<TargetTypes> types) {
    targetTypes = types;
  }

  /** Checks the statement that is being bound against the columns that earlier ones have read. */
  void checkEarlierColumns() {
    if (!columnsRead.isEmpty()) {
      UsedSpellings.check(uses.get(), columnsRead.values());
    }
  }

  public FilesSeen seen() {
    return seen;
  }

  /** The paths and wildcards of a request. */
  static List<String> paths(JsonNode request) {
    JsonNode paths = request.path("paths");
    List<String> patterns = new ArrayList<>();
    for (JsonNode path : paths.isArray() ? paths : List.of(paths)) {
      if (path.isTextual()) {
        patterns.add(path.asText());
      } else if (path.path("filename").isTextual()) {
        patterns.add(RelativePaths.escape(path.get("filename").asText()));
      } else if (!paths.isNull()) {
        throw new QueryException(
            request.path("function").asText()
                + " needs a path, or a list of paths none of which is NULL.");
      }
    }
    return patterns;
  }

  static FileFormat format(JsonNode request) {
    return FileFormats.readBy(request.path("function").asText()).orElseThrow();
  }

  /**
   * The files of a request.
   *
   * @param patterns its paths, with local ones in place of URLs
   * @param shown gives the name by which the user knows a local file
   */
  List<InputFile> find(JsonNode request, List<String> patterns, UnaryOperator<String> shown)
      throws IOException {
    boolean allowEmpty = new ReadOptions(request.path("options")).flag("allow_empty").orElse(false);
    if (patterns.isEmpty() && !allowEmpty) {
      throw new NoFilesException(request.path("function").asText() + " was given no file to read.");
    }
    seen.notePaths(paths(request));
    List<InputFile> files =
        new FileFinder(session, standIns, shown)
            .find(patterns, format(request).extensions(), allowEmpty);
    for (InputFile file : files) {
      stamps.put(file, Stamp.of(file.path()));
    }
    return files;
  }

  /** Answers a request with all of its files. */
  void plan(JsonNode request, List<InputFile> files) throws IOException {
    publish(request, examine(request, format(request), files, files));
  }

  /** Looks at some files, out of all that the request lists. */
  Examined examine(
      JsonNode request, FileFormat format, List<InputFile> files, List<InputFile> listed)
      throws IOException {
    String function = request.path("function").asText();
    ReadOptions options = CopiedColumns.otherOptions(request);
    Set<String> notes = new ConcurrentSkipListSet<>();
    List<FileShape> shapes = new ArrayList<>();
    FileRead read =
        ZipMembers.unpack(
            new FileRead(
                function,
                files,
                options,
                targetTypes.get().with(uses.get()),
                session,
                standIns,
                notes::add,
                shapes::add),
            format);
    ReadPlan plan = format.plan(read);
    seen.noteCall(files, shapes);
    convertedNumbers |= plan.columns().stream().anyMatch(FileColumn::hasConvertedNumbers);
    // Only unpacked zip files show the folders that they hold.
    HiveColumns hive =
        HiveColumns.of(read, format, plan, files.size() == listed.size() ? read.files() : listed);
    return new Examined(plan, hive, shortened(List.copyOf(notes)));
  }

  /** Answers a request with a plan by which its rows are read. */
  void publish(JsonNode request, Examined examined) throws IOException {
    List<InputFile> files = new ArrayList<>();
    for (InputFile file : examined.plan().files()) {
      List<String> folders = examined.hive().among(file.partitions());
      boolean misleading =
          examined.hive().added() && !HiveFolders.all(file.path().toString()).equals(folders);
      files.add(misleading ? link(file, folders) : file);
    }
    boolean standsIn =
        files.stream().anyMatch(file -> file.path().toString().contains(StandIns.MARK));
    if (standsIn && request.path("need").asText().equals(FileCopies.Need.JOIN_KEY.name())) {
      throw new QueryException(
          "USING (filename) on these files needs the reader's option filename = true. Add it, or join with ON.");
    }
    UsedSpellings.check(uses.get(), examined.plan().columns());
    examined.plan().columns().forEach(column -> columnsRead.put(Names.fold(column.name()), column));
    standIns.publish(session);
    CopiedColumns.publish(request, examined, session);
    store(request, files, examined.hive(), examined.plan().options());
    findings.found(examined.plan().columns(), examined.notes());
  }

  void store(
      JsonNode request, List<InputFile> files, HiveColumns hive, Map<String, String> options) {
    List<String> paths =
        files.stream().map(file -> RelativePaths.escape(file.path().toString())).toList();
    var value =
        new StringBuilder(
            "{'files': " + Quote.list(paths) + ", '" + CheckedCalls.HIVE + "': " + hive.added());

    options.forEach(
        (name, sql) -> value.append(", ").append(string(name)).append(": ").append(sql));
    session.execute("SET VARIABLE " + variable(request) + " = " + value + "}");
    variables.add(variable(request));
  }

  boolean hasPlan(JsonNode request) {
    return variables.contains(variable(request));
  }

  private static String variable(JsonNode request) {
    return CheckedCalls.VARIABLE + request.path("key").asText();
  }

  /** A link to a file from other Hive folders. */
  InputFile link(InputFile file, List<String> partitions) throws IOException {
    return standIns.link(new InputFile(file.path(), file.name(), partitions));
  }

  /** A plan for a Parquet file with the same columns and no rows. */
  ReadPlan withoutRows(ReadPlan plan) throws IOException {
    InputFile first = plan.files().get(0);
    return ParquetFormat.withoutRows(plan, standIns.newCopy(first, first.name()), session);
  }

  private static List<String> shortened(List<String> notes) {
    return notes.size() <= MAX_NOTES
        ? notes
        : Stream.concat(
                notes.stream().limit(MAX_NOTES),
                Stream.of((notes.size() - MAX_NOTES) + " more such notes"))
            .toList();
  }

  /**
   * Drops the plans and the columns that they went by, if those may be why a query did not bind, as
   * when it computes with a column that its table keeps as text, or itself replaces a decimal
   * comma. Tells whether to try again.
   */
  public boolean replanWithoutTargets(DuckException error) {
    if (variables.isEmpty() || !String.valueOf(error.getMessage()).startsWith("Binder Error")) {
      return false;
    }
    TargetTypes used = targetTypes.get();
    if (used.wantsText() || (used.byName().isEmpty() && !convertedNumbers)) {
      return false;
    }
    // The least change comes first.
    TargetTypes next = used.byName().isEmpty() ? TargetTypes.OF_QUERY : TargetTypes.NONE;
    targetTypes = () -> next;
    forget();
    return true;
  }

  /** Fails if a file has been written since it was looked at, as its plan may then be wrong. */
  public void checkUnchanged() {
    stamps.forEach(
        (file, stamp) -> {
          try {
            if (!Stamp.of(file.path()).equals(stamp)) {
              throw new QueryException(
                  file.name()
                      + " changed while it was being read. Read it again once it is complete.");
            }
          } catch (IOException e) {
            throw Failures.ofIo("Cannot read " + file.name() + ": " + e, e);
          }
        });
  }

  /** Drops the plans, so that the next statement looks at its files anew. */
  void forget() {
    variables.forEach(variable -> session.execute("RESET VARIABLE " + variable));
    variables.clear();
    stamps.clear();
  }

  /** A message with users' names for files in place of the paths of their copies. */
  String shown(String message) {
    return standIns.shown(message);
  }
}
