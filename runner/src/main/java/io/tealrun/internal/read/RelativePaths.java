package io.tealrun.internal.read;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.LocalLocation;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Starts a statement's relative file paths at a folder. DuckDB's {@code file_search_path} would not
 * do: it prefers a file of the same name in the working folder.
 */
final class RelativePaths {
  private static final Pattern ABSOLUTE = Pattern.compile("^([/\\\\~]|[A-Za-z][A-Za-z0-9+.-]*:)");
  private static final String RESOLVED =
      "CASE WHEN regexp_matches(path, "
          + string(ABSOLUTE.pattern())
          + ") THEN path ELSE base || path END";

  /** A macro does the work, because a function's argument may be any expression. */
  static final String CREATE_MACRO =
      "CREATE MACRO tealrun_path(base, path VARCHAR) AS "
          + RESOLVED
          + ", (base, paths VARCHAR[]) AS list_transform(paths, lambda path: "
          + RESOLVED
          + "), (base, other) AS other";

  private RelativePaths() {}

  static Statement resolve(Statement statement, Path base) {
    String folder = new LocalLocation(base).url() + "/";
    String folderAsGlob = folder.replaceAll("[\\[*?]", "[$0]");
    var edits = new Edits(statement);
    for (FileArgument argument : FileArgument.find(statement)) {
      if (argument.use() == FileArgument.Use.FUNCTION) {
        edits
            .insert(argument.start(), "tealrun_path(" + string(folderAsGlob) + ", ")
            .insert(argument.end(), ")");
      } else if (!ABSOLUTE.matcher(argument.pathIn(statement)).find()) {
        String prefix = argument.use() == FileArgument.Use.COPY_TO ? folder : folderAsGlob;
        edits.replace(
            argument.start(), argument.end(), string(prefix + argument.pathIn(statement)));
      }
    }
    return edits.apply();
  }
}
