package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Set;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ReversedLinesFileReader;

/**
 * A commit or checkpoint file, whose actions are read without reconciling them.
 *
 * @param opener gives its content, from the store or from a {@link CachedLog}
 */
record LogFile(Location location, IOSupplier<SeekableByteChannel> opener) {
  static final String SIDECARS = "_sidecars";
  private static final int BLOCK_BYTES = 1 << 16;

  /** Takes actions one by one. */
  interface Visitor {
    void visit(Action action) throws IOException;
  }

  /** A file that is read from the store each time. */
  static LogFile uncached(Location location) {
    return new LogFile(location, location::open);
  }

  /** Visits its actions of some types, holding one at a time. A commit's last comes first. */
  void read(Set<Action.Type> types, Visitor visitor) throws IOException {
    if (location.name().endsWith(".json")) {
      readJson(types, visitor);
    } else {
      CheckpointParquet.read(this, types, visitor);
    }
  }

  /** The name of the file that a sidecar action points to, which is always in {@link #SIDECARS}. */
  static String sidecarName(Action sidecar) {
    String path = DataFile.decoded(sidecar.path());
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private void readJson(Set<Action.Type> types, Visitor visitor) throws IOException {
    try (SeekableByteChannel channel = opener.get();
        var lines =
            ReversedLinesFileReader.builder()
                .setChannel(channel)
                .setCharset(UTF_8)
                .setBufferSize(BLOCK_BYTES)
                .get()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode actions = parse(line);
        for (Action.Type type : types) {
          if (actions.get(type.column) instanceof ObjectNode body) {
            visitor.visit(new Action(type, body));
          }
        }
      }
    }
  }

  private JsonNode parse(String line) {
    try {
      return Json.parse(line);
    } catch (UncheckedIOException e) {
      throw Failures.ofIo(location.name() + " is unreadable: " + e.getMessage(), e);
    }
  }
}
