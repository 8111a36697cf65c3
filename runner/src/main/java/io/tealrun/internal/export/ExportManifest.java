package io.tealrun.internal.export;

import io.tealrun.StorageException;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.commons.io.IOUtils;

/**
 * The files that exports wrote to one destination. Each has marks, which are digests or storage
 * tags of contents that an export gave it. Threads may share it.
 */
final class ExportManifest {
  private static final int BUFFER_BYTES = 1 << 17;

  private final Map<String, Set<String>> marks = new ConcurrentSkipListMap<>();

  /** Each line is a mark, a tab, and a path that starts at the destination's parent. */
  static ExportManifest read(ExportDestination destination) throws IOException {
    var manifest = new ExportManifest();
    Location file = destination.manifest();
    if (file.status().isEmpty()) {
      return manifest;
    }
    for (String line : new String(file.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
      String[] fields = line.split("\t", 2);
      if (fields.length < 2 || !destination.holds(fields[1])) {
        throw new StorageException(
            file.url()
                + " is damaged, or lists a file outside "
                + destination.location().url()
                + ". Delete it and the earlier output, then export again.");
      }
      manifest.add(fields[1], fields[0]);
    }
    return manifest;
  }

  void write(ExportDestination destination, Location.Precondition allowed) throws IOException {
    var text = new StringBuilder();
    marks.forEach(
        (path, known) ->
            known.forEach(mark -> text.append(mark).append('\t').append(path).append('\n')));
    destination
        .manifest()
        .replace(out -> out.write(text.toString().getBytes(StandardCharsets.UTF_8)), allowed);
  }

  Set<String> paths() {
    return Set.copyOf(marks.keySet());
  }

  void add(String path, String mark) {
    if (!mark.isEmpty()) {
      marks.computeIfAbsent(path, unused -> ConcurrentHashMap.newKeySet()).add(mark);
    }
  }

  void addAll(ExportManifest other) {
    other.marks.forEach((path, known) -> known.forEach(mark -> add(path, mark)));
  }

  /** Whether an export wrote what is there now. A tag that matches spares reading the file. */
  boolean wrote(String path, Location.Entry found) throws IOException {
    Set<String> known = marks.get(path);
    return known != null
        && !found.isFolder()
        && (known.contains(found.tag()) || known.contains(digest(found.location())));
  }

  static String digest(Location file) throws IOException {
    try (InputStream bytes = Channels.newInputStream(file.open());
        var in = new DigestInputStream(bytes, MessageDigest.getInstance("SHA-256"))) {
      IOUtils.copy(in, OutputStream.nullOutputStream(), BUFFER_BYTES);
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
