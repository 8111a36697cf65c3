package io.tealrun.internal.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.internal.files.FileReads.Examined;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.FileFormat;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ParquetFormat;
import io.tealrun.internal.formats.ReadPlan;
import io.tealrun.internal.formats.ZipMembers;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.storage.CacheLease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of a reader whose columns are known, but whose rows are not fetched until it is known
 * which folders and columns a statement needs. Until {@link #settle} it has a plan for stand-ins,
 * one in each Hive folder, with which a statement can be bound and explained, but must not run.
 */
final class DeferredRead {

  /** DuckDB would answer from the statistics of a lone file, and show no scan. */
  static final int COPIES = 2;

  /** Brings listed files to this machine, and gives them with the paths of their copies. */
  interface Fetcher {
    List<InputFile> fetch(List<InputFile> files, FileCopies.Download download) throws IOException;
  }

  private final FileReads reads;
  private final JsonNode request;
  private final FileFormat format;
  private final List<InputFile> files;
  private final Fetcher fetcher;
  private final List<List<String>> folders;

  /** Whether a filter could rule out some of its files. */
  private final boolean hasFolders;

  private final Map<List<String>, InputFile> standIns = new HashMap<>();

  private List<InputFile> chosen = List.of();
  private Predicate<String> isUsed = column -> false;

  /** Has the call's columns, which do not depend on the files that are chosen. */
  private @Nullable Examined outline;

  private @Nullable ReadPlan standInPlan;
  private @Nullable Examined settled;

  DeferredRead(FileReads reads, JsonNode request, List<InputFile> files, Fetcher fetcher) {
    this.reads = reads;
    this.request = request;
    this.format = FileReads.format(request);
    this.files = files;
    this.fetcher = fetcher;
    this.folders = files.stream().map(InputFile::partitions).distinct().toList();
    this.hasFolders =
        folders.size() > 1
            && !request.path("options").path(CheckedCalls.HIVE).asText().equals("false")
            && HiveFolders.haveOneLayout(files);
  }

  /**
   * Whether its columns can be known without its rows, and a statement might need only some of
   * those. A zip file is read as a whole.
   */
  boolean isWorthDeferring() {
    return !files.isEmpty()
        && files.stream().noneMatch(ZipMembers::isZip)
        && (isParquet()
            || (hasFolders && format.hasFixedColumns(CopiedColumns.otherOptions(request))));
  }

  private boolean isParquet() {
    return format instanceof ParquetFormat;
  }

  List<List<String>> folders() {
    return folders;
  }

  boolean isForgotten() {
    return !reads.hasPlan(request);
  }

  boolean isSettled() {
    return settled != null;
  }

  boolean hasAllFiles() {
    return chosen.size() == files.size();
  }

  /** The folders all of whose files are chosen. */
  Set<List<String>> chosenFolders() {
    Set<InputFile> taken = new HashSet<>(chosen);
    Set<List<String>> whole = new HashSet<>(folders);
    files.stream()
        .filter(file -> !taken.contains(file))
        .forEach(file -> whole.remove(file.partitions()));
    return whole;
  }

  /** Learns its columns, and puts the stand-ins in place. */
  void outline(String statement) throws IOException {
    if (isParquet()) {
      outline = examineFooters(statement);
      standInPlan = reads.withoutRows(outline.plan().columns(), files.get(0));
    } else {
      chosen = HiveFolders.likeliest(files, statement);
      outline = examineRows();
      standInPlan = outline.plan();
    }
    for (List<String> folder : folders) {
      standIns.put(folder, reads.link(standInPlan.files().get(0), outline.hive().among(folder)));
    }
    standIn(List.of());
  }

  /**
   * Every file has a say in the columns, but a damaged one fails only the statements that read it.
   */
  private Examined examineFooters(String statement) throws IOException {
    List<InputFile> copies = withFooters(files);
    List<InputFile> sound = new ArrayList<>();
    List<InputFile> footers = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      if (hasFolders && ParquetFormat.hasFooter(copies.get(i))) {
        sound.add(files.get(i));
        footers.add(copies.get(i));
      }
    }
    chosen = sound.isEmpty() ? files : HiveFolders.likeliest(sound, statement);
    return reads.examine(
        request, new ParquetFormat(column -> false), sound.isEmpty() ? copies : footers, files);
  }

  private List<InputFile> withFooters(List<InputFile> some) throws IOException {
    try {
      return fetcher.fetch(some, CacheLease::fetchFooters);
    } catch (StorageException e) {
      if (!hasFolders) {
        throw e;
      } else if (some.size() == 1) {
        // This succeeds if the file is damaged, and fails again if the store is at fault.
        return fetcher.fetch(some, FileCopies.WHOLE);
      }
      List<InputFile> copies = new ArrayList<>(withFooters(some.subList(0, some.size() / 2)));
      copies.addAll(withFooters(some.subList(some.size() / 2, some.size())));
      return copies;
    }
  }

  void chooseFolders(Set<List<String>> wanted) {
    choose(files.stream().filter(file -> wanted.contains(file.partitions())).toList());
  }

  void chooseAll() {
    choose(files);
  }

  private void choose(List<InputFile> some) {
    if (!some.equals(chosen)) {
      chosen = some;
      settled = null;
    }
  }

  /**
   * Puts in place enough stand-ins to type the Hive keys, and those of these folders. Each is there
   * {@link #COPIES} times.
   */
  void standIn(Collection<List<String>> extra) {
    List<List<String>> typing = folders.size() == 1 ? folders : withNewValues(new HashSet<>());
    List<InputFile> paths =
        Stream.of(typing, extra)
            .flatMap(Collection::stream)
            .flatMap(
                folder ->
                    Collections.nCopies(COPIES, requireNonNull(standIns.get(folder))).stream())
            .toList();
    reads.store(
        request, paths, requireNonNull(outline).hive(), requireNonNull(standInPlan).options());
  }

  /** Those scans that could be of this call. */
  FileScans scansAmong(FileScans all) {
    Set<String> names = new HashSet<>(HiveFolders.keys(files.get(0)));
    columns().forEach(column -> names.add(Names.fold(column)));
    JsonNode options = request.path("options");
    options.path("columns").fieldNames().forEachRemaining(name -> names.add(Names.fold(name)));
    names.add(Names.fold(options.path("filename").asText()));
    return all.of(format.reader(), names);
  }

  private Stream<String> columns() {
    return requireNonNull(outline).plan().columns().stream().map(FileColumn::name);
  }

  /** Adds to the columns that are needed. */
  void use(Predicate<String> more) {
    if (isParquet() && columns().anyMatch(more.and(isUsed.negate()))) {
      settled = null;
    }
    isUsed = isUsed.or(more);
  }

  /** Fetches what is needed of the chosen files, and puts their plan in place. */
  void settle() throws IOException {
    if (settled == null) {
      settled = withDroppedFolders(isParquet() ? examineColumns() : examineRows());
    }
    reads.publish(request, settled);
  }

  private Examined examineRows() throws IOException {
    try {
      return reads.examine(request, format, fetcher.fetch(chosen, FileCopies.WHOLE), files);
    } catch (QueryException e) {
      if (hasAllFiles()) {
        throw e;
      }
      // The other files may settle what these leave open, such as the order of day and month.
      chosen = files;
      return examineRows();
    }
  }

  /** A file without rows gives the chosen ones the columns and types that they have among all. */
  private Examined examineColumns() throws IOException {
    Set<String> unused = columns().filter(isUsed.negate()).collect(toSet());
    List<InputFile> copies =
        fetcher.fetch(chosen, (lease, subject, all) -> lease.fetchWithout(unused, subject, all));
    Examined own = reads.examine(request, new ParquetFormat(isUsed), copies, files);
    List<FileColumn> ofAll = requireNonNull(outline).plan().columns();
    if (hasAllFiles() || FileColumn.option(own.plan().columns()).equals(FileColumn.option(ofAll))) {
      return own;
    }
    try {
      return examineAfter(ofAll, copies);
    } catch (QueryException wouldChangeValues) {
      Map<String, FileColumn> byName = new HashMap<>();
      own.plan().columns().forEach(column -> byName.put(Names.fold(column.name()), column));
      return examineAfter(
          ofAll.stream().map(any -> byName.getOrDefault(Names.fold(any.name()), any)).toList(),
          copies);
    }
  }

  private Examined examineAfter(List<FileColumn> columns, List<InputFile> copies)
      throws IOException {
    List<InputFile> all = new ArrayList<>(reads.withoutRows(columns, files.get(0)).files());
    all.addAll(copies);
    return reads.examine(request, new ParquetFormat(isUsed), all, files);
  }

  /**
   * Adds a link for each partition value that was dropped, for the filter to drop again. DuckDB
   * types a key by all its values: month=10 is text beside month=09, but a number alone.
   */
  private Examined withDroppedFolders(Examined examined) throws IOException {
    ReadPlan plan = examined.plan();
    List<InputFile> all = new ArrayList<>(plan.files());
    Set<String> values = new HashSet<>();
    chosen.forEach(file -> values.addAll(file.partitions()));
    for (List<String> folder : withNewValues(values)) {
      all.add(reads.link(all.get(0), folder));
    }
    return new Examined(
        new ReadPlan(all, plan.options(), plan.columns()), examined.hive(), examined.notes());
  }

  /**
   * Folders that between them have each partition value which {@code known} lacks, and then has.
   */
  private List<List<String>> withNewValues(Set<String> known) {
    List<List<String>> found = new ArrayList<>();
    for (List<String> folder : folders) {
      if (known.addAll(folder)) {
        found.add(folder);
      }
    }
    return found;
  }
}
