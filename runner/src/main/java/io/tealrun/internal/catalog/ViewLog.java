package io.tealrun.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.internal.storage.InDoubtException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The versions of one stored view, as numbered JSON files in a folder. As in a Delta log, no file
 * is ever changed, and of the writers that race for a number one wins.
 */
public record ViewLog(TableName name, Location folder) {
  private static final int FORMAT = 1;
  private static final Pattern FILE = Pattern.compile("0{2}\\d{18}\\.json");

  /**
   * One version.
   *
   * @param view empty if this version dropped it
   * @param notes what is known of its author, such as the task and the run
   */
  public record Version(long number, Optional<StoredView> view, Map<String, String> notes) {}

  /** Empty if there has never been such a view. */
  public Optional<Version> latest() {
    OptionalLong newest;
    try {
      newest =
          folder.list().stream()
              .map(entry -> entry.location().name())
              .filter(FILE.asMatchPredicate())
              .mapToLong(file -> Long.parseLong(file.substring(0, file.indexOf('.'))))
              .max();
    } catch (IOException e) {
      throw Failures.ofIo("Cannot look for a view in " + folder.url() + ": " + e, e);
    }
    return newest.isEmpty() ? Optional.empty() : Optional.of(at(newest.getAsLong()));
  }

  /** The present definition; empty if there is no such view. */
  public Optional<StoredView> current() {
    return latest().flatMap(Version::view);
  }

  public Version at(long number) {
    try {
      JsonNode json = Json.parse(new String(file(number).readAllBytes(), UTF_8));
      if (!json.path("format").isInt()) {
        throw new IOException("it states no format");
      } else if (json.path("format").asInt() > FORMAT) {
        throw new IOException("it was written by a later version of tealrun");
      }
      Map<String, String> notes = new HashMap<>();
      json.path("notes")
          .properties()
          .forEach(note -> notes.put(note.getKey(), note.getValue().asText()));
      return new Version(
          number,
          json.path("dropped").asBoolean()
              ? Optional.empty()
              : Optional.of(StoredView.fromJson(json)),
          notes);
    } catch (IOException | UncheckedIOException e) {
      throw Failures.ofIo("Cannot read view " + name + " from " + file(number).url() + ": " + e, e);
    }
  }

  /** Tells whether the version is now stored, which it is not if another writer took its number. */
  public boolean append(Version version) {
    ObjectNode json = Json.object().put("format", FORMAT);
    version
        .view()
        .ifPresentOrElse(view -> json.setAll(view.toJson()), () -> json.put("dropped", true));
    json.put("time", Instant.now().toString()).put("id", UUID.randomUUID().toString());
    new TreeMap<>(version.notes()).forEach(json.putObject("notes")::put);
    byte[] bytes = (json.toPrettyString() + "\n").getBytes(UTF_8);
    Location file = file(version.number());
    try {
      file.create(out -> out.write(bytes));
      return true;
    } catch (IOException e) {
      return wasStoredDespite(e, file, bytes);
    }
  }

  /** A request may have taken effect though its answer was lost. */
  private boolean wasStoredDespite(IOException failure, Location file, byte[] bytes) {
    try {
      if (file.status().isPresent()) {
        return Arrays.equals(file.readAllBytes(), bytes);
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
      throw unknownOutcome(failure);
    }
    if (failure instanceof InDoubtException) {
      throw unknownOutcome(failure);
    }
    throw Failures.ofIo("Cannot write " + file.url() + ": " + failure, failure);
  }

  private CommitOutcomeUnknownException unknownOutcome(IOException failure) {
    return new CommitOutcomeUnknownException(
        "It is not known whether the change to view " + name + " was stored: " + failure, failure);
  }

  private Location file(long number) {
    return folder.resolve(String.format(Locale.ROOT, "%020d.json", number));
  }
}
