package io.tealrun.internal.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.files.FileReads.Examined;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.FileFormat;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ParquetFormat;
import io.tealrun.internal.formats.ReadPlan;
import io.tealrun.internal.formats.ZipMembers;
import io.tealrun.internal.sql.Names;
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
 * A call of a reader whose files are listed, but not read until it is known which of their folders
 * and columns a statement needs. Until {@link #settle} it has a plan for stand-ins, one in each
 * Hive folder, with which a statement can be bound and explained, but must not run.
 */
final class DeferredRead {

  /** DuckDB would answer from the statistics of a lone file, and show no scan. */
  static final int COPIES = 2;

  private static final int MAX_SAMPLES = 20;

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
  private final Map<List<String>, InputFile> standIns = new HashMap<>();

  private List<InputFile> chosen = List.of();
  private Predicate<String> isUsed = column -> false;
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
  }

  /** Whether a statement might need less than all of it. A zip file is read as a whole. */
  boolean isWorthDeferring() {
    return !files.isEmpty()
        && files.stream().noneMatch(ZipMembers::isZip)
        && (isParquet() || hasFolders());
  }

  private boolean isParquet() {
    return format instanceof ParquetFormat;
  }

  /** Whether a filter could rule out some of its files. */
  boolean hasFolders() {
    return folders.size() > 1
        && !request.path("options").path(CheckedCalls.HIVE).asText().equals("false")
        && HiveFolders.haveOneLayout(files);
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

  /** Takes its columns from one file, which the statement's text suggests will be needed anyway. */
  void chooseSample(String statement) throws IOException {
    List<String> folder = HiveFolders.likeliest(folders, statement);
    try {
      choose(firstIn(folder));
    } catch (QueryException e) {
      chooseAnyReadable(e);
    }
  }

  /** A damaged file is no fault of a statement that does not read it. */
  private void chooseAnyReadable(QueryException failure) throws IOException {
    for (List<String> folder :
        isParquet()
            ? folders.subList(0, Math.min(folders.size(), MAX_SAMPLES))
            : List.<List<String>>of()) {
      try {
        choose(firstIn(folder));
        return;
      } catch (QueryException e) {
        failure.addSuppressed(e);
      }
    }
    throw failure;
  }

  private List<InputFile> firstIn(List<String> folder) {
    return files.stream().filter(file -> file.partitions().equals(folder)).limit(1).toList();
  }

  /** Whether the chosen files or their folders give a column of this name, in lower case. */
  boolean hasColumn(String name) {
    return HiveFolders.keys(files.get(0)).contains(name)
        || columns().map(Names::fold).anyMatch(name::equals);
  }

  void chooseFolders(Set<List<String>> wanted) throws IOException {
    choose(files.stream().filter(file -> wanted.contains(file.partitions())).toList());
  }

  void chooseAll() throws IOException {
    choose(files);
  }

  private void choose(List<InputFile> some) throws IOException {
    if (some.equals(chosen)) {
      return;
    }
    try {
      outline =
          isParquet()
              ? reads.examine(
                  request,
                  new ParquetFormat(column -> false),
                  fetcher.fetch(some, (lease, subject, all) -> lease.fetchFooters(subject, all)),
                  files)
              : reads.examine(request, format, fetcher.fetch(some, FileCopies.WHOLE), files);
    } catch (QueryException e) {
      if (some.size() == files.size() || isParquet()) {
        throw e;
      }
      // The other files may settle what these leave open, such as the order of day and month.
      chooseAll();
      return;
    }
    chosen = some;
    settled = null;
    standInPlan = isParquet() ? reads.withoutRows(outline.plan()) : outline.plan();
    standIns.clear();
    for (List<String> folder : folders) {
      standIns.put(folder, reads.link(standInPlan.files().get(0), outline.hive().among(folder)));
    }
    standIn(List.of());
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
    names.add(Names.fold(request.path("options").path("filename").asText()));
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
      settled = withDroppedFolders(isParquet() ? examineColumns() : requireNonNull(outline));
    }
    reads.publish(request, settled);
  }

  private Examined examineColumns() throws IOException {
    Set<String> unused = columns().filter(isUsed.negate()).collect(toSet());
    return reads.examine(
        request,
        new ParquetFormat(isUsed),
        fetcher.fetch(chosen, (lease, subject, all) -> lease.fetchWithout(unused, subject, all)),
        files);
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
