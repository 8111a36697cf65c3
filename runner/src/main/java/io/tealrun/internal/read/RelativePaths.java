package io.tealrun.internal.read;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.duckdb.Session;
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
  private static final String ABSOLUTE = "^([/\\\\~]|[A-Za-z][A-Za-z0-9+.-]*:)";
  private static final Pattern ABSOLUTE_PATTERN = Pattern.compile(ABSOLUTE);

  private final Session session;
  private final String folder;
  private final String folderAsGlob;
  private boolean macroMade;

  RelativePaths(Session session, Path base) {
    this.session = session;
    this.folder = new LocalLocation(base).url() + "/";
    this.folderAsGlob = folder.replaceAll("[\\[*?]", "[$0]");
  }

  Statement resolve(Statement statement) {
    var edits = new Edits(statement);
    for (FileArgument argument : FileArgument.find(statement)) {
      if (argument.use() == FileArgument.Use.FUNCTION) {
        makeMacro();
        edits.insert(argument.start(), "tealrun_path(").insert(argument.end(), ")");
      } else if (!ABSOLUTE_PATTERN.matcher(argument.pathIn(statement)).find()) {
        String prefix = argument.use() == FileArgument.Use.COPY_TO ? folder : folderAsGlob;
        edits.replace(
            argument.start(), argument.end(), string(prefix + argument.pathIn(statement)));
      }
    }
    return edits.apply();
  }

  /** A macro, because the argument may be any expression. */
  private void makeMacro() {
    if (!macroMade) {
      String resolved =
          "CASE WHEN regexp_matches(path, "
              + string(ABSOLUTE)
              + ") THEN path ELSE "
              + string(folderAsGlob)
              + " || path END";
      session.execute(
          "CREATE TEMP MACRO tealrun_path(path VARCHAR) AS "
              + resolved
              + ", (paths VARCHAR[]) AS list_transform(paths, lambda path: "
              + resolved
              + "), (other) AS other");
      macroMade = true;
    }
  }
}
