package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.storage.LocalLocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Starts a statement's relative file paths at a folder. DuckDB's {@code file_search_path} would not
 * do: it prefers a file of the same name in the working folder.
 */
public final class RelativePaths {
  private static final Pattern ABSOLUTE = Pattern.compile("^([/\\\\~]|[A-Za-z][A-Za-z0-9+.-]*:)");
  private static final Pattern ESCAPED = Pattern.compile("\\[([\\[*?=])]");
  private static final String RESOLVED =
      "CASE WHEN regexp_matches(path, "
          + string(ABSOLUTE.pattern())
          + ") THEN path ELSE base || path END";

  /**
   * Macros do the work, because a function's argument may be any expression. They are two, because
   * two typed overloads would both match the untyped parameter of a user's macro.
   */
  public static final String CREATE_MACRO =
      "CREATE MACRO tealrun__paths(base, paths VARCHAR[]) AS list_transform(paths, lambda path: "
          + RESOLVED
          + "), (base, other) AS other; CREATE MACRO tealrun__path(base, path VARCHAR) AS "
          + RESOLVED
          + ", (base, other) AS tealrun__paths(base, other)";

  private RelativePaths() {}

  /** Whether a path or URL needs no folder to start at. */
  public static boolean isAbsolute(String path) {
    return ABSOLUTE.matcher(path).find();
  }

  /** The wildcard pattern that a reader needs for a path that may be relative. */
  public static String pattern(String path, Path base) {
    return ABSOLUTE.matcher(path).find()
        ? path
        : escapeFolder(new LocalLocation(base).url() + "/") + path;
  }

  /** Adds the edits that start these files of a statement at {@code base}. */
  public static void resolve(
      Statement statement, List<FileArgument> files, Path base, Edits edits) {
    String folder = new LocalLocation(base).url() + "/";

    for (FileArgument argument : files) {
      String prefix = argument.use() == FileArgument.Use.COPY_TO ? folder : escapeFolder(folder);
      Optional<List<Token>> literals = argument.literalsIn(statement);
      if (literals.isEmpty()) {
        edits
            .insert(argument.start(), "tealrun__path(" + string(prefix) + ", ")
            .insert(argument.end(), ")");
      }
      for (Token path : literals.orElse(List.of())) {
        if (!ABSOLUTE.matcher(path.unquoted()).find()) {
          edits.replace(path.offset(), path.end(), string(prefix + path.unquoted()));
        }
      }
    }
  }

  /** As {@link #escape}, for a folder that the user has not spelled out. */
  public static String escapeFolder(String folder) {
    return escape(folder).replace("=", HiveFolders.UNSPELLED_EQUALS);
  }

  /** Whether a pattern matches one path alone. */
  static boolean isLiteral(String pattern) {
    return !RemoteGlob.hasWildcard(ESCAPED.matcher(pattern).replaceAll(""));
  }

  /** The reverse of {@link #escapeFolder}. */
  static String unescape(String pattern) {
    return ESCAPED.matcher(pattern).replaceAll("$1");
  }

  /** The pattern that matches this path alone. */
  public static String escape(String path) {
    return path.replaceAll("[\\[*?]", "[$0]");
  }
}
