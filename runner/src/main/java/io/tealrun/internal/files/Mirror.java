package io.tealrun.internal.files;

import io.tealrun.QueryException;
import io.tealrun.internal.util.Redaction;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Local paths that spell out the URLs they stand for. DuckDB finds wildcards, Hive folders and
 * extensions in them as usual, and the URL can be read back from the path alone.
 */
final class Mirror {
  private static final String MARK = "tealrun-url-";

  /** Stands for the missing file name of a URL that ends in a slash. */
  private static final String NAMELESS = "tealrun-nameless";

  private static final Pattern URL = Pattern.compile("(?s)([^/]*//[^/]*)/*(.*)");

  /**
   * Turns a mirrored path back into its URL, and leaves any other value alone. DuckDB cannot choose
   * an overload for a lateral column, so the second macro passes one through a lambda.
   */
  static final String CREATE_MACRO =
      """
      CREATE MACRO tealrun__url(path VARCHAR) AS CASE
          WHEN contains(path, '{copy}')
          THEN (getvariable('{names}')::VARCHAR[])[try_cast(regexp_extract(path, '{copy}(\\d+)[.a-z]*$', 1) AS INTEGER)]
          WHEN contains(path, '{mark}')
        THEN url_decode(regexp_extract(path, '{mark}([^/\\\\]*)', 1))
          || replace(regexp_extract(path, '(?s){mark}[^/\\\\]*(.*?)({nameless})?$', 1), '\\', '/')
        ELSE path END, (other) AS other;
      CREATE MACRO tealrun__column_url(value) AS
        list_transform([value], lambda tealrun__path: tealrun__url(tealrun__path))[1]"""
          .replace("{copy}", StandIns.MARK)
          .replace("{names}", StandIns.NAMES)
          .replace("{mark}", MARK)
          .replace("{nameless}", NAMELESS);

  private Mirror() {}

  /** Where the copy of a file goes. */
  static Path path(Path root, String url) {
    Matcher parts = parts(url);
    Path origin = origin(root, parts);
    Path path = origin.resolve(parts.group(2) + (url.endsWith("/") ? NAMELESS : ""));
    if (!path.equals(path.normalize())) {
      throw new QueryException(url + " has . or .. in its path. Give the URL without them.");
    }
    return path;
  }

  /** The pattern that matches the copies of what a URL with wildcards matches. */
  static String pattern(Path root, String url) {
    Matcher parts = parts(url);
    return RelativePaths.escape(origin(root, parts).toString()) + "/" + parts.group(2);
  }

  private static Matcher parts(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a URL");
    }
    return parts;
  }

  private static Path origin(Path root, Matcher parts) {
    return root.normalize()
        .resolve(MARK + URLEncoder.encode(parts.group(1), StandardCharsets.UTF_8));
  }

  /** A message with URLs in place of the paths under these folders, and no secret in any URL. */
  static String shown(String message, List<Path> folders) {
    String shown = message;
    for (Path folder : folders) {
      String plain = folder.normalize().toString();
      shown =
          Pattern.compile(
                  "(?:"
                      + Pattern.quote(plain)
                      + "|"
                      + Pattern.quote(RelativePaths.escape(plain))
                      + ")[/\\\\]\\w+[/\\\\]"
                      + MARK
                      + "([^/\\\\]*)")
              .matcher(shown)
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          URLDecoder.decode(found.group(1), StandardCharsets.UTF_8)));
    }
    return Redaction.stripWebUrls(shown.replace(NAMELESS, ""));
  }
}
