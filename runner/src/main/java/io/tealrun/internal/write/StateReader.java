package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.StateFile;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets DuckDB read the files of a table's task state. The log names the newest file of a state, and
 * that file's footer names the others.
 */
public final class StateReader {
  private static final String FOOTER_KEY = "tealrun.state";
  private static final int FORMAT = 1;

  private final DeltaTable table;
  private final LakehouseSession session;
  private final Map<StateFile, Path> local = new ConcurrentHashMap<>();

  public StateReader(DeltaTable table, LakehouseSession session) {
    this.table = table;
    this.session = session;
  }

  /** The option of COPY that writes the footer of a file which adds to these. */
  static String footerOption(List<StateFile> earlier) {
    var footer = Json.object().put("format", FORMAT);
    footer.set("earlier", Json.tree(earlier.stream().map(StateFile::id).toList()));
    return "KV_METADATA {" + string(FOOTER_KEY) + ": " + string(Json.print(footer)) + "}";
  }

  /** All the files of a state, newest first. */
  public List<StateFile> filesOf(StateFile newest) {
    JsonNode footer = footer(newest);
    if (footer.path("format").asInt() != FORMAT) {
      throw new TealrunException(
          "A later version of tealrun wrote the task state of %s, so this one cannot read it."
              .formatted(table.name()));
    }
    List<StateFile> files = new ArrayList<>(List.of(newest));
    footer.required("earlier").forEach(id -> files.add(StateFile.withId(id.asLong())));
    return files;
  }

  /** Throws unless every file of a state is there. */
  public void checkWhole(StateFile newest) {
    filesOf(newest).forEach(this::footer);
  }

  private JsonNode footer(StateFile file) {
    List<String> found;
    try {
      found =
          session
              .duckdb()
              .strings(
                  "SELECT decode(value) FROM parquet_kv_metadata(%s) WHERE decode(key) = %s"
                      .formatted(literals(List.of(file)).get(0), string(FOOTER_KEY)));
    } catch (DuckException notParquet) {
      throw unusable(file, "is damaged (" + notParquet.getMessage() + ")");
    }
    if (found.isEmpty()) {
      throw unusable(file, "is damaged");
    }
    return Json.parse(found.get(0));
  }

  /** A table function that gives the files' rows. The session takes it for no read of the table. */
  String scan(List<StateFile> files) {
    List<String> paths = literals(files);
    paths.forEach(session.snapshots()::noteStatePath);
    return "read_parquet([" + String.join(", ", paths) + "], hive_partitioning = false)";
  }

  private List<String> literals(List<StateFile> files) {
    fetch(files.stream().filter(file -> !local.containsKey(file)).toList());
    return files.stream()
        .map(file -> new LocalLocation(requireNonNull(local.get(file))).url())
        .map(path -> string(RelativePaths.escape(path)))
        .toList();
  }

  private void fetch(List<StateFile> files) {
    if (files.isEmpty()) {
      return;
    }
    try {
      Optional<Path> copies =
          table.isRemote() ? Optional.of(session.lease().newFolder()) : Optional.empty();
      Map<Path, Location.Entry> found = new ConcurrentHashMap<>();
      Parallel.forEach(
          files,
          file -> {
            Location stored = file.locate(table);
            Path path = stored.localPath().orElseGet(() -> copies.get().resolve(stored.name()));
            Location.Entry entry = stored.status().orElseThrow(() -> unusable(file, "is missing"));
            if (stored.localPath().isEmpty()) {
              found.put(path, entry);
            }
            local.put(file, path);
          });
      if (!found.isEmpty()) {
        session.lease().fetch(table.name(), found);
      }
    } catch (IOException e) {
      throw Failures.ofIo("Cannot read the task state of " + table.name() + ": " + e, e);
    }
  }

  private TealrunException unusable(StateFile file, String problem) {
    return new TealrunException(
        "It is not known what %s has loaded, because its file %s %s. Put that file back, restore the table to an earlier version, or overwrite the table to load everything again."
            .formatted(table.name(), file.path(), problem));
  }
}
