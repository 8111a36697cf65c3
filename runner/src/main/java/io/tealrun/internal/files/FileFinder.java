package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.sql.BarePaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Expands the paths and wildcards that a reader is given into files, as DuckDB would. */
record FileFinder(Session session, StandIns standIns, UnaryOperator<String> shown) {
  /** {@code extensions} are those of the files that a folder stands for. */
  List<InputFile> find(List<String> patterns, List<String> extensions, boolean allowEmpty)
      throws IOException {
    List<InputFile> files = new ArrayList<>();
    for (String pattern : patterns) {
      List<String> matches = matches(pattern, extensions);
      if (matches.isEmpty() && !allowEmpty) {
        throw new QueryException(
            "IO Error: No files found that match the pattern \""
                + RelativePaths.unescape(pattern)
                + "\"");
      }
      for (String match : matches) {
        var file =
            new InputFile(
                Path.of(match), shown.apply(match), HiveFolders.spelledOut(match, pattern));
        files.add(Files.isRegularFile(file.path()) ? file : kept(file));
      }
    }
    return files;
  }

  private List<String> matches(String pattern, List<String> extensions) {
    String literal = RelativePaths.unescape(pattern);
    Path path = RelativePaths.isLiteral(pattern) ? Path.of(literal) : null;
    if (path != null && Files.isDirectory(path)) {
      return glob(pattern.replaceFirst("/$", "") + "/**/*").stream()
          .filter(file -> extensions.contains(BarePaths.extension(file)))
          .toList();
    }
    return path != null && Files.exists(path) ? List.of(literal) : glob(pattern);
  }

  private List<String> glob(String pattern) {
    return session.strings("FROM glob(" + string(pattern) + ") ORDER BY 1 ASC");
  }

  /** A pipe can be read only once. */
  private InputFile kept(InputFile pipe) throws IOException {
    InputFile copy = standIns.newCopy(pipe, pipe.name());
    try (InputStream in = Files.newInputStream(pipe.path())) {
      Files.copy(in, copy.path());
    }
    return copy;
  }
}
