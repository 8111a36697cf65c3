package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Json;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table, as its add action describes it.
 *
 * @param path exactly as the log spells it: a URI, usually relative to the table
 * @param partitionValues by physical column name
 * @param stats the statistics, as JSON
 * @param tags what other engines have noted about the file
 */
public record DataFile(
    String path,
    Map<String, @Nullable String> partitionValues,
    long size,
    long modificationTime,
    Optional<String> stats,
    Optional<DeletionVector> deletionVector,
    Optional<Long> baseRowId,
    Optional<Long> defaultRowCommitVersion,
    Map<String, @Nullable String> tags,
    Optional<String> clusteringProvider) {
  private static final Pattern NUM_RECORDS =
      Pattern.compile("\\{\\s*\"numRecords\"\\s*:\\s*(\\d+)");
  private static final Pattern ABSOLUTE = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

  /** Where to find which of a file's rows have been deleted. */
  public record DeletionVector(
      String storageType,
      String pathOrInlineDv,
      Optional<Integer> offset,
      int sizeInBytes,
      long cardinality) {}

  /** A file that has just been written at a path inside the table's folder. */
  public static DataFile written(
      String relativePath, Map<String, @Nullable String> partitionValues, long size, String stats) {
    return new DataFile(
        encoded(relativePath),
        partitionValues,
        size,
        System.currentTimeMillis(),
        Optional.of(stats),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Map.of(),
        Optional.empty());
  }

  /** A path inside the table's folder, as the log spells it. */
  static String encoded(String relativePath) {
    try {
      return new URI(null, null, "/" + relativePath, null).toASCIIString().substring(1);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(relativePath, e);
    }
  }

  /** The same file with other deleted rows, for which its bounds may be too wide. */
  DataFile with(DeletionVector vector) {
    Optional<String> widened =
        parsedStats() instanceof ObjectNode parsed && !parsed.isEmpty()
            ? Optional.of(Json.print(parsed.put("tightBounds", false)))
            : stats;
    return new DataFile(
        path,
        partitionValues,
        size,
        modificationTime,
        widened,
        Optional.of(vector),
        baseRowId,
        defaultRowCommitVersion,
        tags,
        clusteringProvider);
  }

  /** Bounds may leave out the rows that were deleted, or be those of a column's earlier type. */
  DataFile withoutBounds() {
    return new DataFile(
        path,
        partitionValues,
        size,
        modificationTime,
        storedRows().stream().mapToObj(rows -> "{\"numRecords\":" + rows + "}").findAny(),
        deletionVector,
        baseRowId,
        defaultRowCommitVersion,
        tags,
        clusteringProvider);
  }

  public static long bytesIn(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::size).sum();
  }

  /** A file with other deleted rows is another logical file. */
  Object identity() {
    return List.of(path, deletionVector);
  }

  /** Where the file is, given its table's folder. */
  public Location locate(Location table) {
    if (isAbsolute(path)) {
      return table.at(URI.create(path));
    }
    return table.resolve(decoded(path));
  }

  static boolean isAbsolute(String path) {
    return ABSOLUTE.matcher(path).lookingAt();
  }

  public boolean isStoredIn(DeltaTable table) {
    return table.reading(() -> locate(table.location()).status()).isPresent();
  }

  /** A path of the log, as a store spells it. */
  public static String decoded(String path) {
    return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
  }

  /** The log's text for the file's value of a partition column; empty for NULL. */
  public Optional<String> partitionValue(Field column) {
    // Writers have been known to spell the name in another case than the schema does.
    return partitionValues.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(column.physicalName()))
        .findFirst()
        .map(Map.Entry::getValue)
        .filter(value -> !value.isEmpty());
  }

  /** The statistics as a tree, which is empty if they are absent or malformed. */
  public JsonNode parsedStats() {
    try {
      return Json.parse(stats.orElse("{}"));
    } catch (UncheckedIOException malformed) {
      return Json.object();
    }
  }

  /** How many rows it holds, deleted ones included, if its statistics say. */
  public OptionalLong storedRows() {
    Matcher count = NUM_RECORDS.matcher(stats.orElse(""));
    if (count.lookingAt()) {
      return OptionalLong.of(Long.parseLong(count.group(1))); // Where nearly every writer puts it.
    }
    JsonNode parsed = parsedStats().path("numRecords");
    return parsed.isIntegralNumber() ? OptionalLong.of(parsed.asLong()) : OptionalLong.empty();
  }

  /** How many of the table's rows it holds, if its statistics say. */
  public OptionalLong liveRows() {
    return storedRows().stream()
        .map(rows -> rows - deletionVector.map(DeletionVector::cardinality).orElse(0L))
        .findAny();
  }

  /** The file as the log describes it. Data files never change, so nothing more need be asked. */
  public Location.Entry entry(Location table) {
    return new Location.Entry(
        locate(table), /* isFolder= */ false, size, Instant.ofEpochMilli(modificationTime));
  }
}
