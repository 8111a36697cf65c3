package io.tealrun.ai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseLayout;
import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.util.Uninterrupted;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * The answers to one {@link Question} that have been paid for, in a folder of the lakehouse. They
 * are kept apart from any commit, so that they outlast a task that fails. For one thread.
 *
 * <p>A file has a line with its format, and then a JSON object for each answer. None is ever
 * changed, so processes do not overwrite each other. To keep the files few, a new one takes in the
 * lines of those that are not yet full, and these are deleted once it is there.
 */
final class AnswerStore {
  private static final int FORMAT = 1;
  private static final String EXTENSION = ".jsonl";
  private static final int FULL_BYTES = 256 << 10;
  private static final int FILES_AT_ONCE = 16;

  /** Another process may replace a file between a listing and its reading. */
  private static final int MAX_LISTINGS = 5;

  private final Location folder;
  private final String task;

  /** The lines of the next file, and the files that it will make needless. */
  private final Set<String> lines = new LinkedHashSet<>();

  private final List<Location> superseded = new ArrayList<>();
  private long supersededBytes;

  AnswerStore(Lakehouse lakehouse, Question question, String task) {
    this.folder = LakehouseLayout.ownFolder(lakehouse).resolve("answers/" + question.digest());
    this.task = task;
  }

  String url() {
    return folder.url();
  }

  /** The folder, as the manual calls it. */
  String place() {
    return "Files/" + FilesFolder.OWN_FOLDER + "/answers/" + folder.name();
  }

  /** Gives each stored answer with the digest of its prompt, some perhaps more than once. */
  void forEach(BiConsumer<String, String> action) {
    Set<String> seen = new HashSet<>();
    try {
      boolean complete = false;
      for (int listing = 0; listing < MAX_LISTINGS && !complete; listing++) {
        List<Location> files =
            folder.list().stream()
                .map(Location.Entry::location)
                .filter(file -> holdsAnswers(file) && !seen.contains(file.name()))
                .toList();
        files.forEach(file -> seen.add(file.name()));
        complete = readAll(files, action);
      }
    } catch (IOException e) {
      throw Failures.ofIo("Cannot read the answers in " + folder.url() + ": " + e, e);
    }
  }

  /** On a shared drive or in an archive, macOS leaves a hidden twin of each file. */
  private static boolean holdsAnswers(Location file) {
    return file.name().endsWith(EXTENSION) && !file.name().startsWith(".");
  }

  /** Tells whether all the files were still there. */
  private boolean readAll(List<Location> files, BiConsumer<String, String> action)
      throws IOException {
    boolean complete = true;
    for (int from = 0; from < files.size(); from += FILES_AT_ONCE) {
      List<Location> some = files.subList(from, Math.min(files.size(), from + FILES_AT_ONCE));
      List<Optional<byte[]>> contents = Parallel.map(some, FILES_AT_ONCE, AnswerStore::fetch);
      for (int i = 0; i < some.size(); i++) {
        Location file = some.get(i);
        contents.get(i).ifPresent(content -> read(file, content, action));
        complete &= contents.get(i).isPresent();
      }
    }
    return complete;
  }

  private static Optional<byte[]> fetch(Location file) throws IOException {
    try {
      return Optional.of(file.readAllBytes());
    } catch (NoSuchFileException replaced) {
      return Optional.empty();
    }
  }

  private void read(Location file, byte[] content, BiConsumer<String, String> action) {
    List<String> all = new String(content, UTF_8).lines().toList();
    int format = all.isEmpty() ? 0 : parse(file, all.get(0)).path("format").asInt();
    if (format > FORMAT) {
      throw new TealrunException(file.url() + " was written by a later version of tealrun.");
    } else if (format != FORMAT) {
      throw damaged(file);
    }
    List<String> answers = all.subList(1, all.size());
    for (String line : answers) {
      JsonNode stored = parse(file, line);
      if (!stored.path("prompt").isTextual() || !stored.path("answer").isTextual()) {
        throw damaged(file);
      }
      action.accept(stored.path("prompt").asText(), stored.path("answer").asText());
    }
    if (content.length < FULL_BYTES && supersededBytes < FULL_BYTES) {
      lines.addAll(answers);
      superseded.add(file);
      supersededBytes += content.length;
    }
  }

  private static JsonNode parse(Location file, String line) {
    try {
      return Output.STRICT_JSON.readValue(line);
    } catch (JsonProcessingException e) {
      throw damaged(file);
    }
  }

  private static TealrunException damaged(Location file) {
    return new TealrunException(
        file.url()
            + " is damaged. Delete it, and the answers that it held will be asked for again.");
  }

  /** Stores answers by the digests of their prompts. Not even an interrupt stops it. */
  void add(Map<String, String> answers) {
    if (!answers.isEmpty()) {
      answers.forEach(
          (prompt, answer) ->
              lines.add(Json.print(Json.object().put("prompt", prompt).put("answer", answer))));
      Uninterrupted.run(this::write);
    }
  }

  private void write() {
    String header = Json.print(Json.object().put("format", FORMAT).put("task", Secrets.mask(task)));
    byte[] content = (header + "\n" + String.join("\n", lines) + "\n").getBytes(UTF_8);
    Location file = folder.resolve(UUID.randomUUID() + EXTENSION);
    try {
      file.create(out -> out.write(content));
      Parallel.forEach(superseded, Location::delete);
    } catch (IOException e) {
      throw Failures.ofIo("Cannot store the answers in " + folder.url() + ": " + e, e);
    }
    superseded.clear();
    if (content.length < FULL_BYTES) {
      superseded.add(file);
    } else {
      lines.clear();
    }
  }
}
