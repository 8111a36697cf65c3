package io.tealrun.internal.files;

import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileRead;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.storage.CacheLease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files that a session reads in place of users' own, such as a copy without a title. The path
 * of each ends in a number, by which its original's name is shown. Threads may share it.
 */
final class StandIns implements FileRead.Copies {
  static final String MARK = "tealrun-copy-";
  static final String NAMES = "tealrun__names";

  private static final Pattern PATH = Pattern.compile("[^\\s'\"]*" + MARK + "(\\d{1,9})");

  private final CacheLease lease;
  private final List<String> names = new ArrayList<>();
  private int published;
  private @Nullable Path folder;

  StandIns(CacheLease lease) {
    this.lease = lease;
  }

  @Override
  public synchronized InputFile newCopy(InputFile original, String name) throws IOException {
    if (folder == null) {
      folder = lease.newFolder();
    }
    names.add(name);
    Path parent = Files.createDirectories(folder.resolve(String.join("/", original.partitions())));
    return new InputFile(parent.resolve(MARK + names.size()), name, original.partitions());
  }

  /** The same file under only the Hive folders that count. */
  InputFile link(InputFile original) throws IOException {
    InputFile free = newCopy(original, original.name());
    Matcher compression = Pattern.compile("\\.(gz|zst)$").matcher(original.path().toString());
    Path link = Path.of(free.path() + (compression.find() ? compression.group() : ""));
    Files.createSymbolicLink(link, original.path().toAbsolutePath());
    return new InputFile(link, free.name(), free.partitions());
  }

  /** Lets the session's SQL show the names. */
  synchronized void publish(Session session) {
    if (names.size() > published) {
      session.execute("SET VARIABLE " + NAMES + " = " + Quote.list(names));
      published = names.size();
    }
  }

  /** A message with the originals' names in place of these paths. */
  synchronized String shown(String message) {
    return PATH.matcher(message)
        .replaceAll(
            path -> {
              int number = Integer.parseInt(path.group(1));
              return Matcher.quoteReplacement(
                  number >= 1 && number <= names.size() ? names.get(number - 1) : path.group());
            });
  }
}
