package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.input.ReversedLinesFileReader;

/** Reads the actions of single commits and checkpoint files, without reconciling them. */
final class LogFiles {
  static final String SIDECARS = "_sidecars";
  private static final int BLOCK_BYTES = 1 << 16;

  /** Takes actions one by one. */
  interface Visitor {
    void visit(Action action) throws IOException;
  }

  private LogFiles() {}

  /** The paths of the data files that these commits add or remove. */
  static Set<String> pathsIn(DeltaTable table, List<Long> versions) throws IOException {
    Set<String> paths = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        versions,
        version ->
            read(
                table.commitFile(version),
                EnumSet.of(Action.Type.ADD, Action.Type.REMOVE),
                action -> paths.add(action.path())));
    return paths;
  }

  /** Visits a file's actions of some types, holding one at a time. A commit's last comes first. */
  static void read(Location file, Set<Action.Type> types, Visitor visitor) throws IOException {
    if (file.name().endsWith(".json")) {
      readJson(file, types, visitor);
    } else {
      CheckpointParquet.read(file, types, visitor);
    }
  }

  /** The name of the file that a sidecar action points to, which is always in {@link #SIDECARS}. */
  static String sidecarName(Action sidecar) {
    String path = DataFile.decoded(sidecar.path());
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static void readJson(Location file, Set<Action.Type> types, Visitor visitor)
      throws IOException {
    try (SeekableByteChannel channel = file.open();
        var lines =
            ReversedLinesFileReader.builder()
                .setChannel(channel)
                .setCharset(UTF_8)
                .setBufferSize(BLOCK_BYTES)
                .get()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode actions = parse(file, line);
        for (Action.Type type : types) {
          if (actions.get(type.column) instanceof ObjectNode body) {
            visitor.visit(new Action(type, body));
          }
        }
      }
    }
  }

  private static JsonNode parse(Location file, String line) {
    try {
      return Json.parse(line);
    } catch (UncheckedIOException e) {
      throw Failures.ofIo(file.name() + " is unreadable: " + e.getMessage(), e);
    }
  }
}
