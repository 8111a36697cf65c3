package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Mode;
import io.tealrun.RawSql;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.files.LocalGlob;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.files.RemoteGlob;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A task's {@code new_files}: where it looks for files, and what it calls those that it finds.
 *
 * @param pattern as the task gives it, with its parameters in place
 * @param glob the same, as a reader needs it
 * @param unspelled the folder at its start that the user has not spelled out; empty if none
 * @param root the folder before its first wildcard, with its final slash
 * @param rootName the part of the root that stays the same when the files are moved
 */
public record NewFiles(
    String pattern,
    String glob,
    String unspelled,
    String root,
    String rootName,
    Lakehouse lakehouse) {
  public static final String PARAMETER = "new_files";

  /** Stored digests of SQL depend on this name. */
  static final String VARIABLE = "tealrun_new_files";

  /** What {@code $new_files} stands for in SQL. */
  public static final RawSql LIST = new RawSql("getvariable(" + string(VARIABLE) + ")");

  /** A parameter at the start says where the folder is. A later one tells files apart. */
  private static final Pattern LEADING_PARAMETER = Pattern.compile("\\$(\\w+|\\{\\w+})(/|$)");

  /** How the names begin of the files that macOS and Office put beside a user's own. */
  private static final Pattern COMPANION = Pattern.compile("\\._|~\\$");

  private static final String FILES = "Files/";

  private static final Pattern AS_TABLE =
      Pattern.compile(
          "(?i)(?<!DISTINCT\\s)\\b(FROM|JOIN)\\s+" + Pattern.quote(LIST.sql()) + "(?!\\s*\\[)");

  /**
   * A file that the pattern matches.
   *
   * @param url its whole path or URL
   * @param place its URL without links to folders, or its path from the lakehouse's Files on,
   *     wherever that is
   * @param name its path below the leading parameter, or else as the pattern spells it
   */
  record Found(String url, String place, String name, Location.Entry entry) {}

  /** Checks that a write can take new files, and puts parameters in the pattern. */
  static NewFiles of(
      String template,
      WriteRequest write,
      Map<String, @Nullable Object> params,
      Lakehouse lakehouse) {
    check(write);
    var text = new OptionText(List.of(), params);
    String source = PARAMETER + " of " + write.author().task();
    String pattern = text.plain(source, template).replace(File.separatorChar, '/');
    if (pattern.matches("(?is)https?:.*")) {
      throw new TealrunException(
          source + " is on a web server, which cannot be listed. Copy the files to a folder.");
    }
    // The folders that the user did not spell out have no wildcards, whatever their names.
    String files = filesFolder(lakehouse).orElse("");
    String literal = pattern.startsWith(files) && !Stores.isRemote(files) ? files : "";
    String rest = pattern.substring(literal.length());
    if (literal.isEmpty() && !RelativePaths.isAbsolute(pattern)) {
      literal = new LocalLocation(write.author().baseFolder().orElse(Path.of(""))).url() + "/";
    }
    Matcher leading = LEADING_PARAMETER.matcher(template);
    int movable =
        literal.length()
            + rest.length()
            - pattern.length()
            + (leading.lookingAt() ? text.plain(source, leading.group()).length() : 0);
    String start = rest.replaceFirst("(?s)[*?\\[].*", "");
    String root = literal + start.substring(0, start.lastIndexOf('/') + 1);
    return new NewFiles(
        pattern,
        RelativePaths.escape(literal) + rest,
        literal,
        root,
        root.substring(Math.min(movable, root.length())),
        lakehouse);
  }

  private static void check(WriteRequest write) {
    String task = write.author().task();
    Mode mode = write.options().mode();
    if (mode == Mode.OVERWRITE || mode == Mode.REPLACE_WHERE) {
      throw new TealrunException(
          "%s: new_files does not go with mode %s, which would delete the rows of earlier files. Use append or merge, or read all the files by their wildcard."
              .formatted(task, mode.label()));
    } else if (write.options().deleteMissing()) {
      throw new TealrunException(
          task
              + ": new_files does not go with delete_missing, which would delete the rows of earlier files. Read the one file that holds every row.");
    } else if (write.script().stream()
        .noneMatch(parsed -> parsed.statement().text().contains(LIST.sql()))) {
      throw new TealrunException(
          task
              + " has new_files, but its SQL does not use $new_files, so it would not read them. Write read_csv($new_files), without quotes.");
    } else if (write.script().stream()
        .anyMatch(parsed -> AS_TABLE.matcher(parsed.statement().text()).find())) {
      throw new TealrunException(
          task
              + ": $new_files is a list of paths, not a table. Give it to a reader, as in FROM read_csv($new_files).");
    }
  }

  private static Optional<String> filesFolder(Lakehouse lakehouse) {
    return Optional.ofNullable(lakehouse.parameters().get("files_url")).map(url -> url + "/");
  }

  /** The files that match now. An empty one is left out, as it may be about to be written. */
  List<Found> list() throws IOException {
    lakehouse.pendingFiles().checkNotMatchedBy(glob, lakehouse.stores());
    boolean remote = Stores.isRemote(glob);
    String folder = remote ? root : new LocalLocation(localRoot()).url() + "/";
    var links = new FolderLinks();
    String files = links.resolve(filesFolder(lakehouse).orElse(""));
    // A pattern may reach one file in two ways.
    Map<String, Found> found = new LinkedHashMap<>();
    for (RemoteGlob.Match match : remote ? listRemote() : listLocal()) {
      String url = match.url();
      if (match.entry().isFolder() && !RemoteGlob.hasWildcard(pattern)) {
        throw new TealrunException(
            "new_files names the folder %s. Add a wildcard, as in %s/*.csv."
                .formatted(pattern, pattern.replaceFirst("/$", "")));
      } else if (!match.entry().isFolder()
          && match.entry().size() > 0
          && !COMPANION.matcher(match.entry().location().name()).lookingAt()) {
        String stored = links.resolve(match.entry().location().url());
        String place =
            !files.isEmpty() && stored.startsWith(files)
                ? FILES + stored.substring(files.length())
                : stored;
        String name = url.startsWith(folder) ? rootName + url.substring(folder.length()) : url;
        found.putIfAbsent(place, new Found(url, place, name, match.entry()));
      }
    }
    return List.copyOf(found.values());
  }

  /**
   * Whether the file that was at an earlier place can now be {@code file}: that place is gone, or
   * leads to it. A local folder that is merely without its file may have been cleared after a load.
   */
  boolean mayHaveMoved(String place, Found file) throws IOException {
    String url = urlOf(place);
    if (Stores.isRemote(url)) {
      return isGone(place);
    }
    Path before = Stores.localPath(url);
    if (Files.exists(before)) {
      return !Stores.isRemote(file.url()) && Files.isSameFile(before, Stores.localPath(file.url()));
    }
    return !Files.exists(before.resolveSibling("."));
  }

  boolean isGone(String place) throws IOException {
    return lakehouse.stores().locate(urlOf(place)).status().isEmpty();
  }

  private String urlOf(String place) {
    return place.startsWith(FILES)
        ? filesFolder(lakehouse).orElse(FILES) + place.substring(FILES.length())
        : place;
  }

  /**
   * What a reader is given for a file: its name has no wildcard, and its Hive folders are the
   * pattern's.
   */
  String patternOf(Found file) {
    String folder = file.url().startsWith(unspelled) ? unspelled : "";
    return RelativePaths.escapeFolder(folder)
        + RelativePaths.escape(file.url().substring(folder.length()));
  }

  private List<RemoteGlob.Match> listRemote() throws IOException {
    return RemoteGlob.hasWildcard(glob)
        ? RemoteGlob.expand(lakehouse.stores(), glob)
        : lakehouse.stores().locate(glob).status().stream()
            .map(entry -> new RemoteGlob.Match(glob, entry))
            .toList();
  }

  private List<RemoteGlob.Match> listLocal() throws IOException {
    String below = glob.substring(RelativePaths.escape(root).length());
    return LocalGlob.expand(localRoot(), below).stream()
        .map(entry -> new RemoteGlob.Match(entry.location().url(), entry))
        .toList();
  }

  private Path localRoot() {
    return Stores.localPath(
        root.startsWith("~/") ? System.getProperty("user.home") + root.substring(1) : root);
  }
}
