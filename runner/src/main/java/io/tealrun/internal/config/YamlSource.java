package io.tealrun.internal.config;

import io.tealrun.InvalidPipelineException;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Parses YAML, within limits, into values that know their line. */
final class YamlSource {
  /** Marks an unquoted scalar, which {@link PlainScalars} types in place of YAML's own rules. */
  static final Tag PLAIN = new Tag("!plain");

  /** An error that already says where in the file it is. */
  static final class LocatedException extends InvalidPipelineException {
    private LocatedException(String message) {
      super(message);
    }
  }

  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_ALIASES = 10_000;

  /** The file, or else the parameter, that the values are from. */
  private final String name;

  private final @Nullable Path file;
  private final boolean packaged;
  private long charactersFilledIn;

  private YamlSource(String name, @Nullable Path file, boolean packaged) {
    this.packaged = packaged;
    this.name = name;
    this.file = file;
  }

  static YamlValue read(Path file, boolean packaged) {
    var source = new YamlSource(file.toString(), file, packaged);
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw source.error(null, "There is no such file.");
    } catch (IOException e) {
      throw new InvalidPipelineException(file + ": The file cannot be read: " + e, e);
    }
    if (bytes.length > MAX_BYTES) {
      throw source.error(null, "The file is larger than 1 MiB, the limit for a pipeline file.");
    }
    return new YamlValue(
        source,
        "A pipeline file",
        source.parse(new UnicodeReader(new ByteArrayInputStream(bytes))),
        new Interpolation());
  }

  /**
   * A parameter given outside a file. Only a list or quoted text is YAML, so '#' and ':' are safe.
   */
  static YamlValue argument(String name, String text) {
    var source = new YamlSource("Parameter " + name, null, /* packaged= */ false);
    boolean yaml = text.startsWith("[") || text.startsWith("'") || text.startsWith("\"");
    Tag tag = text.isEmpty() ? Tag.STR : PLAIN;
    return new YamlValue(
        source,
        "The value",
        yaml
            ? source.parse(new StringReader(text))
            : new ScalarNode(tag, text, null, null, ScalarStyle.PLAIN),
        new Interpolation());
  }

  /** A setting given outside a file. */
  static YamlValue setting(String key, String text) {
    return new YamlValue(
        new YamlSource("Setting " + key, null, /* packaged= */ false),
        "The value",
        new ScalarNode(PLAIN, text, null, null, ScalarStyle.PLAIN),
        new Interpolation());
  }

  Path folder() {
    return file == null ? dataFolder() : file.toAbsolutePath().normalize().resolveSibling("");
  }

  /** Data cannot be kept in a jar, nor safely among a build's classes. */
  Path dataFolder() {
    return file == null || packaged ? Path.of("").toAbsolutePath() : folder();
  }

  /** Parameters can swell a file as aliases can, but by how much shows only as it is read. */
  void countFilledIn(int characters) {
    charactersFilledIn += characters;
    if (charactersFilledIn > YamlSize.MAX_CHARACTERS) {
      throw new TealrunException(
          "Parameters fill in more than 16 million characters, the limit for a pipeline file. Use shorter values.");
    }
  }

  InvalidPipelineException error(@Nullable Mark mark, String message) {
    return new LocatedException(
        (mark == null || file == null ? name : name + ":" + (mark.getLine() + 1))
            + ": "
            + Secrets.mask(message));
  }

  private Node parse(Reader text) {
    var options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_ALIASES);
    Node root;
    try {
      root =
          new Composer(
                  new ParserImpl(new StreamReader(text), options), new PlainResolver(), options)
              .getSingleNode();
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the file, which may hold secrets.
      String context = e.getContext() == null ? "" : e.getContext() + ", ";
      String cure =
          String.valueOf(e.getProblem()).startsWith("mapping values are not allowed")
              ? " Check the indentation. A value that holds ': ' needs quotes, or lines of its own after '|'."
              : "";
      throw error(
          e.getProblemMark(), "This is not valid YAML: " + context + e.getProblem() + "." + cure);
    } catch (YAMLException e) {
      throw error(
          null,
          e.getCause() instanceof CharacterCodingException
              ? "The file is not UTF-8. Save it as UTF-8."
              : "This cannot be read as YAML: " + e.getMessage());
    }
    if (root == null) {
      throw error(null, "The file is empty.");
    }
    YamlSize.check(root, this);
    return root;
  }

  private static final class PlainResolver extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      return kind == NodeId.scalar && implicit ? PLAIN : super.resolve(kind, value, implicit);
    }
  }
}
