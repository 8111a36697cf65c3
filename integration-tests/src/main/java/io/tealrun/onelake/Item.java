package io.tealrun.onelake;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A lakehouse, or another item with tables. Its methods reach its files directly, past every check
 * and count.
 */
public final class Item {
  /** The kinds of item that hold tables. */
  public enum Kind {
    LAKEHOUSE,
    LAKEHOUSE_WITHOUT_SCHEMAS,
    WAREHOUSE,
    /** It has schemas, but no dbo. */
    MIRRORED_DATABASE
  }

  private final String name;
  private final Kind kind;
  private final String id = UUID.randomUUID().toString();
  private final Node root = Node.folder();
  private final Refreshable sqlEndpoint = new Refreshable("");
  private final Set<List<String>> forbidden = ConcurrentHashMap.newKeySet();
  private final Set<List<String>> shortcuts = ConcurrentHashMap.newKeySet();

  Item(String name, Kind kind) {
    this.name = name;
    this.kind = kind;
    root.makeFolders(List.of("Files"));
    root.makeFolders(
        kind == Kind.LAKEHOUSE_WITHOUT_SCHEMAS || kind == Kind.MIRRORED_DATABASE
            ? List.of("Tables")
            : List.of("Tables", "dbo"));
  }

  public String name() {
    return name;
  }

  public String id() {
    return id;
  }

  /** Stores a file at a path such as {@code Files/a.csv}. The array is shared, not copied. */
  public void put(String path, byte[] content) {
    List<String> names = List.of(path.split("/"));
    root.makeFolders(names.subList(0, names.size() - 1))
        .children()
        .put(names.get(names.size() - 1), Node.file(content));
  }

  /** Has a folder answer as a shortcut does. */
  public void markShortcut(String folder) {
    shortcuts.add(List.of(folder.split("/")));
  }

  /** Makes a shortcut, so that a change within it is one within the other item's folder. */
  public void addShortcut(String folder, Item other, String target) {
    List<String> names = List.of(folder.split("/"));
    root.makeFolders(names.subList(0, names.size() - 1))
        .children()
        .put(
            names.get(names.size() - 1), other.root.find(List.of(target.split("/"))).orElseThrow());
    markShortcut(folder);
  }

  /** Has every request within a folder answered 403, as a data access role can. */
  public void forbid(String folder) {
    forbidden.add(List.of(folder.split("/")));
  }

  boolean isForbidden(List<String> names) {
    return forbidden.stream().anyMatch(folder -> Collections.indexOfSubList(names, folder) == 0);
  }

  /** Its SQL endpoint. */
  public Refreshable sqlEndpoint() {
    return sqlEndpoint;
  }

  boolean isShortcut(List<String> names) {
    return shortcuts.contains(names);
  }

  /** The files at any depth under a folder, by their paths within it. */
  public Map<String, byte[]> files(String folder) {
    Map<String, byte[]> files = new TreeMap<>();
    root.find(List.of(folder.split("/")))
        .map(Node::descendants)
        .orElse(Collections.emptyNavigableMap())
        .forEach(
            (path, node) -> {
              if (!node.isFolder()) {
                files.put(path, node.content());
              }
            });
    return files;
  }

  /** Copies a folder without copying its bytes, so a thousand tables cost next to nothing. */
  public void copy(String folder, String target) {
    files(folder).forEach((path, content) -> put(target + "/" + path, content));
  }

  /** Stores the files of a local folder. */
  public void copyIn(Path source, String target) throws IOException {
    try (Stream<Path> tree = Files.walk(source)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        String path = source.relativize(file).toString().replace(File.separatorChar, '/');
        put(target + "/" + path, Files.readAllBytes(file));
      }
    }
  }

  Kind kind() {
    return kind;
  }

  String type() {
    return switch (kind) {
      case WAREHOUSE -> "Warehouse";
      case MIRRORED_DATABASE -> "MirroredDatabase";
      case LAKEHOUSE, LAKEHOUSE_WITHOUT_SCHEMAS -> "Lakehouse";
    };
  }

  Node root() {
    return root;
  }
}
