package io.tealrun.internal.export;

import io.tealrun.ExportFormat;
import io.tealrun.ExportTask;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where an export goes: the file or folder {@code name} in the folder {@code parent}.
 *
 * @param isFolder whether it holds the files, rather than being the only one
 */
record ExportDestination(
    Stores stores, Location parent, String name, boolean isFolder, ExportFormat format) {
  private static final Pattern EXTENSION = Pattern.compile("(?<=.\\.)[A-Za-z][A-Za-z0-9]*$");
  private static final Pattern RESERVED =
      Pattern.compile("(?i)(\\.Lakehouse/Tables|/_delta_log|/\\.tealrun)(/|$)");
  private static final Pattern REMOTE_CHILD = Pattern.compile("([^/]+//[^/]+.*)/[^/]+");

  /** Touches no storage. */
  static ExportDestination of(
      ExportTask task,
      Map<String, @Nullable Object> params,
      Lakehouse lakehouse,
      Optional<Path> base) {
    String text = substituted(task, params);
    Location place = locate(text, lakehouse, base);
    if (RESERVED.matcher(place.url()).find() || isAmongTables(place, lakehouse)) {
      throw new TealrunException(
          "Cannot export to "
              + place.url()
              + ": that folder is for Delta tables or tealrun's own files. Export to Files, or write a table with a sql task.");
    }
    Location parent = parentOf(place, lakehouse.stores());
    if (parent == null) {
      throw new TealrunException(
          "Cannot export to " + place.url() + " itself. Name a file or folder in it.");
    }
    Matcher found = EXTENSION.matcher(place.name());
    String extension = !text.endsWith("/") && found.find() ? found.group() : "";
    boolean isFolder = extension.isEmpty() || !task.partitionColumns().isEmpty();
    ExportFormat format = task.format().orElse(impliedFormat(extension, isFolder));
    if (format == null) {
      throw new TealrunException(
          task.name()
              + ": The name "
              + place.name()
              + " does not tell the format. State one: parquet, csv, json or jsonl.");
    }
    return new ExportDestination(lakehouse.stores(), parent, place.name(), isFolder, format);
  }

  private static @Nullable ExportFormat impliedFormat(String extension, boolean isFolder) {
    return switch (extension.toLowerCase(Locale.ROOT)) {
      case "parquet" -> ExportFormat.PARQUET;
      case "csv" -> ExportFormat.CSV;
      case "json" -> ExportFormat.JSON;
      case "jsonl", "ndjson" -> ExportFormat.JSONL;
      default -> isFolder ? ExportFormat.PARQUET : null;
    };
  }

  private static String substituted(ExportTask task, Map<String, @Nullable Object> params) {
    var literal =
        new Statement("destination of " + task.name(), 1, Quote.string(task.destination()));
    return Parameters.substitute(List.of(literal), params).get(0).tokens().stream()
        .filter(token -> token.kind() == Token.Kind.STRING)
        .map(Token::unquoted)
        .collect(Collectors.joining());
  }

  private static Location locate(String text, Lakehouse lakehouse, Optional<Path> base) {
    boolean inFiles = text.startsWith("Files/");
    if (text.isBlank()
        || ((inFiles || Stores.isRemote(text)) && List.of(text.split("/", -1)).contains(".."))) {
      throw new TealrunException(
          "An export's destination cannot be empty, nor leave Files or a URL by '..'.");
    }
    if (inFiles && !lakehouse.exists()) {
      throw new TealrunException(
          "Cannot export to "
              + text
              + ": this connection has no lakehouse. For a local folder write ./"
              + text
              + ".");
    }
    String full =
        inFiles ? lakehouse.parameters().get("files_url") + text.substring("Files".length()) : text;
    if (Stores.isRemote(full)) {
      if (full.toLowerCase(Locale.ROOT).startsWith("http")) {
        throw new TealrunException(
            "Cannot export to a web address. Use Files/, a path, abfss:// or s3://.");
      }
      return lakehouse
          .stores()
          .locate(full.endsWith("/") ? full.substring(0, full.length() - 1) : full);
    }
    Path path = Stores.localPath(full);
    return new LocalLocation(base.map(folder -> folder.resolve(path)).orElse(path));
  }

  private static boolean isAmongTables(Location place, Lakehouse lakehouse) {
    return lakehouse.exists()
        && (place.url() + "/").startsWith(lakehouse.parameters().get("tables_url") + "/");
  }

  private static @Nullable Location parentOf(Location place, Stores stores) {
    if (place instanceof LocalLocation local) {
      Path parent = local.path().getParent();
      return parent == null ? null : new LocalLocation(parent);
    }
    Matcher child = REMOTE_CHILD.matcher(place.url());
    return child.matches() ? stores.locate(child.group(1)) : null;
  }

  Location location() {
    return parent.resolve(name);
  }

  /** Outside the destination, so that no wildcard within it finds the manifest. */
  Location manifest() {
    return ownFolder().resolve(name + ".export");
  }

  /** The hidden folder of the manifest and the lock, which its neighbours share. */
  Location ownFolder() {
    return parent.resolve(FilesFolder.OWN_FOLDER);
  }

  TealrunException failure(IOException cause) {
    return Failures.ofIo("Cannot export to " + location().url() + ": " + cause, cause);
  }

  /** One of the files of its {@link ExportLock}. */
  Location lock(int number) {
    return ownFolder().resolve(name + "." + number + ".lock");
  }

  /** Whether a path that starts at the parent is this destination or lies within it. */
  boolean holds(String path) {
    List<String> parts = List.of(path.split("[/\\\\]", -1));
    return parts.get(0).equals(name) && parts.stream().noneMatch(Set.of("", ".", "..")::contains);
  }

  /** Refuses a destination that is, or lies within, a Delta table. */
  void requireNoTable() throws IOException {
    Location folder = isFolder ? location() : parent;
    if (folder instanceof LocalLocation local) {
      folder = new LocalLocation(nearestRealFolder(local.path()));
    }
    for (; folder != null; folder = parentOf(folder, stores)) {
      if (folder.resolve("_delta_log").status().isPresent()) {
        throw new TealrunException(
            "Cannot export to "
                + location().url()
                + ": "
                + folder.url()
                + " is a Delta table. Choose a folder outside it.");
      } else if (folder.localPath().isEmpty() && folder.name().equals("Files")) {
        // Fabric answers with an error, not with absence, for names above a lakehouse's Files.
        return;
      }
    }
  }

  private static Path nearestRealFolder(Path path) throws IOException {
    Path parent = path.getParent();
    return parent == null || Files.isDirectory(path)
        ? path.toRealPath()
        : nearestRealFolder(parent);
  }
}
