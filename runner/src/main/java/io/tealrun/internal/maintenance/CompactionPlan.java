package io.tealrun.internal.maintenance;

import io.tealrun.internal.delta.DataFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which files to rewrite together. Each bin is of one partition, and unless it is sorted
 * becomes one file.
 */
final class CompactionPlan {
  private static final long BIN_BYTES = 256_000_000;
  private static final long SMALL_BYTES = 32_000_000;
  private static final long BYTES_AFTER_AN_APPEND = 1_000_000_000;
  private static final long SETTLED_RUN_BYTES = 1_000_000_000;
  private static final int FILES_WORTH_MERGING = 4;

  // DuckDB sorts a batch by partition in memory, so only bins that cost less than a statement join.
  private static final int BATCH_BINS = 100;
  private static final long BATCH_BYTES = 4_000_000;
  private static final long BATCH_ROWS = 10_000;

  private CompactionPlan() {}

  /** All that is worth doing: every file under half a bin, and every file with deleted rows. */
  static List<List<DataFile>> full(List<DataFile> files) {
    return partitions(files, file -> file.size() < BIN_BYTES / 2 || hasDeletedRows(file)).stream()
        .flatMap(CompactionPlan::pack)
        .toList();
  }

  /** Every file with deleted rows, and these others. */
  static List<List<DataFile>> purging(List<DataFile> files, Set<DataFile> others) {
    return partitions(files, file -> hasDeletedRows(file) || others.contains(file)).stream()
        .flatMap(partition -> bins(partition).stream())
        .toList();
  }

  /**
   * For each partition, all that is out of order. A large set of files that were sorted together is
   * left alone, so that new rows do not cost a rewrite of the table. So are the files that another
   * engine has clustered, as the protocol demands. Of both, those with deleted rows are taken.
   */
  static List<List<DataFile>> sorting(List<DataFile> files, SortOrder order) {
    List<List<DataFile>> bins = new ArrayList<>();
    for (List<DataFile> partition :
        partitions(files, file -> file.clusteringProvider().isEmpty() || hasDeletedRows(file))) {
      Map<Boolean, List<DataFile>> bySorted =
          partition.stream()
              .collect(
                  Collectors.partitioningBy(
                      file -> order.runOf(file).isPresent() && !hasDeletedRows(file)));
      List<List<DataFile>> smallRuns =
          bySorted.getOrDefault(true, List.of()).stream()
              .collect(Collectors.groupingBy(order::runOf))
              .values()
              .stream()
              .filter(run -> DataFile.bytesIn(run) < SETTLED_RUN_BYTES)
              .toList();
      List<DataFile> bin = new ArrayList<>(bySorted.getOrDefault(false, List.of()));
      if (!bin.isEmpty() || smallRuns.size() > 1) {
        smallRuns.forEach(bin::addAll);
        bins.add(bin);
      }
    }
    return bins;
  }

  private static boolean hasDeletedRows(DataFile file) {
    return file.deletionVector().isPresent();
  }

  /** A bounded amount of work, and none until more than {@code limit} small files can be merged. */
  static List<List<DataFile>> afterAppend(List<DataFile> files, int limit) {
    if (files.size() <= limit) {
      return List.of();
    }
    List<List<DataFile>> tiers =
        partitions(files, file -> file.size() < SMALL_BYTES && !SortOrder.isOrdered(file)).stream()
            .map(CompactionPlan::lowestTier)
            .filter(tier -> tier.size() >= Math.min(FILES_WORTH_MERGING, limit + 1))
            .toList();
    if (tiers.stream().mapToInt(List::size).sum() <= limit) {
      return List.of();
    }
    List<List<DataFile>> bins = new ArrayList<>();
    long bytes = 0;
    for (List<DataFile> bin : tiers.stream().flatMap(CompactionPlan::pack).toList()) {
      bytes += DataFile.bytesIn(bin);
      if (bytes > BYTES_AFTER_AN_APPEND) {
        break;
      }
      bins.add(bin);
    }
    return bins;
  }

  /**
   * Joins small bins into batches that one partitioned write can take, which spares a statement for
   * each partition. A batch has at most one bin of any partition, so each bin still makes one file.
   */
  static List<List<DataFile>> batches(List<List<DataFile>> bins) {
    List<List<DataFile>> batches = new ArrayList<>();
    Set<Map<String, @Nullable String>> partitions = new HashSet<>();
    long bytes = 0;
    long rows = 0;
    for (List<DataFile> bin : bins) {
      Map<String, @Nullable String> partition = bin.get(0).partitionValues();
      bytes += DataFile.bytesIn(bin);
      rows += rows(bin);
      boolean full = partitions.size() == BATCH_BINS || bytes > BATCH_BYTES || rows > BATCH_ROWS;
      if (batches.isEmpty() || full || partitions.contains(partition)) {
        batches.add(new ArrayList<>());
        partitions.clear();
        bytes = DataFile.bytesIn(bin);
        rows = rows(bin);
      }
      batches.get(batches.size() - 1).addAll(bin);
      partitions.add(partition);
    }
    return batches;
  }

  private static long rows(List<DataFile> files) {
    return files.stream().mapToLong(file -> file.storedRows().orElse(file.size())).sum();
  }

  /**
   * Leaves out each file that outweighs all smaller ones together. A rewrite then at least doubles
   * the file that a row is in, so a row is rewritten a logarithmic number of times.
   */
  private static List<DataFile> lowestTier(List<DataFile> files) {
    // A tiny file's bytes are mostly footer, so rows are the better measure.
    ToLongFunction<DataFile> weight =
        files.stream().allMatch(file -> file.liveRows().isPresent())
            ? file -> file.liveRows().orElseThrow()
            : DataFile::size;
    long total = 0;
    long heaviest = -1;
    for (long next : files.stream().mapToLong(weight).sorted().toArray()) {
      if (next <= total) {
        heaviest = next;
      }
      total += next;
    }
    long bound = heaviest;
    return files.stream().filter(file -> weight.applyAsLong(file) <= bound).toList();
  }

  private static Collection<List<DataFile>> partitions(
      List<DataFile> files, Predicate<DataFile> wanted) {
    return files.stream()
        .filter(wanted)
        .collect(
            Collectors.groupingBy(
                DataFile::partitionValues, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  /** The bins whose rewriting gains something. */
  private static Stream<List<DataFile>> pack(List<DataFile> files) {
    return bins(files).stream().filter(bin -> bin.size() > 1 || hasDeletedRows(bin.get(0)));
  }

  /** Fills bins in the order of writing, which keeps the bounds of a column that grows narrow. */
  private static List<List<DataFile>> bins(List<DataFile> files) {
    List<List<DataFile>> bins = new ArrayList<>();
    long room = -1;
    for (DataFile file : files) {
      if (file.size() > room) {
        bins.add(new ArrayList<>());
        room = BIN_BYTES;
      }
      bins.get(bins.size() - 1).add(file);
      room -= file.size();
    }
    return bins;
  }
}
