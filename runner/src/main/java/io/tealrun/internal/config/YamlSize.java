package io.tealrun.internal.config;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Measures a YAML document as if its aliases were written out, without writing them out. */
final class YamlSize {
  static final int MAX_CHARACTERS = 16_000_000;
  private static final int MAX_VALUES = 1_000_000;

  private record Size(long values, long characters) {}

  private final YamlSource source;
  private final IdentityHashMap<Node, Size> anchored = new IdentityHashMap<>();

  private YamlSize(YamlSource source) {
    this.source = source;
  }

  /** Refuses a document that is over a limit, at the first list or mapping that is. */
  static void check(Node root, YamlSource source) {
    new YamlSize(source).measure(root);
  }

  private Size measure(Node node) {
    if (node instanceof ScalarNode scalar) {
      return new Size(1, scalar.getValue().length());
    } else if (node.getAnchor() == null) {
      return measureChildren(node);
    }
    // A value that contains itself fits no key, so the reader refuses it at its first descent.
    Size size = anchored.putIfAbsent(node, new Size(1, 0));
    if (size == null) {
      size = measureChildren(node);
      anchored.put(node, size);
    }
    return size;
  }

  private Size measureChildren(Node node) {
    long values = 1;
    long characters = 0;
    for (Node child : children(node)) {
      Size size = measure(child);
      values += size.values();
      characters += size.characters();
    }
    if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
      throw source.error(
          node.getStartMark(),
          "Aliases expand this to more than "
              + (values > MAX_VALUES ? "a million values" : "16 million characters")
              + ", the limit for a pipeline file. Use fewer aliases, or shorter values.");
    }
    return new Size(values, characters);
  }

  private static List<Node> children(Node node) {
    if (node instanceof MappingNode mapping) {
      return mapping.getValue().stream()
          .flatMap(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode()))
          .toList();
    }
    return ((SequenceNode) node).getValue();
  }
}
