package io.tealrun.onelake;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** A file or folder, in memory. */
final class Node {
  private static final AtomicLong TAGS = new AtomicLong(0x8DC000000000000L);

  private final boolean isFolder;
  private final byte[] content;
  private final String etag = "0x" + Long.toHexString(TAGS.incrementAndGet());
  private final Instant modified = Instant.now();
  private final NavigableMap<String, Node> children = new ConcurrentSkipListMap<>();
  private final NavigableMap<Long, byte[]> unflushed = new TreeMap<>();

  private Node(boolean isFolder, byte[] content) {
    this.isFolder = isFolder;
    this.content = content;
  }

  static Node folder() {
    return new Node(/* isFolder= */ true, new byte[0]);
  }

  static Node file(byte[] content) {
    return new Node(/* isFolder= */ false, content);
  }

  boolean isFolder() {
    return isFolder;
  }

  byte[] content() {
    return content;
  }

  String etag() {
    return etag;
  }

  String modified() {
    return DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
        .format(modified.atOffset(ZoneOffset.UTC));
  }

  NavigableMap<String, Node> children() {
    return children;
  }

  NavigableMap<String, Node> descendants() {
    NavigableMap<String, Node> all = new TreeMap<>(children);
    children.forEach(
        (name, child) ->
            child.descendants().forEach((path, node) -> all.put(name + "/" + path, node)));
    return all;
  }

  Optional<Node> find(List<String> names) {
    Optional<Node> found = Optional.of(this);
    for (String name : names) {
      found = found.map(node -> node.children.get(name));
    }
    return found;
  }

  Node makeFolders(List<String> names) {
    Node node = this;
    for (String name : names) {
      node = node.children.computeIfAbsent(name, absent -> folder());
      if (!node.isFolder) {
        throw new Refusal(409, "PathConflict");
      }
    }
    return node;
  }

  /** Keeps bytes that no reader sees before they are flushed. */
  void append(long position, byte[] bytes) {
    if (position < content.length) {
      throw new Refusal(400, "InvalidQueryParameterValue");
    }
    unflushed.put(position, bytes);
  }

  /** This file's next version, whose appended bytes must reach {@code length} without a gap. */
  Node flushed(long length) {
    var bytes = new ByteArrayOutputStream(Math.toIntExact(length));
    bytes.writeBytes(content);
    for (Map.Entry<Long, byte[]> block : unflushed.headMap(length).entrySet()) {
      if (block.getKey() == bytes.size()) {
        bytes.writeBytes(block.getValue());
      }
    }
    if (bytes.size() != length) {
      throw new Refusal(400, "InvalidFlushPosition");
    }
    return file(bytes.toByteArray());
  }
}
