package io.tealrun.internal.files;

import io.tealrun.QueryException;
import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what a URL with DuckDB's wildcards matches, listing only the folders that could hold it.
 */
public final class RemoteGlob {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");
  private static final Pattern PART = Pattern.compile("(?s)\\[(!?+)(.[^]]*)]|.");

  /** A file or folder, with its URL spelled as the pattern spells it. */
  public record Match(String url, Location.Entry entry) {}

  private RemoteGlob() {}

  public static boolean hasWildcard(String url) {
    return WILDCARD.matcher(url).find();
  }

  public static List<Match> expand(Stores stores, String pattern) throws IOException {
    List<String> segments = List.of(pattern.split("/"));
    if (hasWildcard(segments.get(2))) {
      throw new QueryException(
          pattern + " has a wildcard before its path. Name one container or bucket.");
    }
    List<String> folders = List.of(String.join("/", segments.subList(0, 3)));
    for (String segment : segments.subList(3, segments.size() - 1)) {
      if (segment.equals("**")) {
        List<Match> below = descendants(stores, folders);
        folders = Stream.concat(folders.stream(), folderUrls(below).stream()).toList();
        if (segments.indexOf("**") == segments.size() - 2) {
          return named(below, segments.get(segments.size() - 1), pattern);
        }
      } else if (hasWildcard(segment)) {
        folders = folderUrls(children(stores, folders).stream().filter(matcher(segment)).toList());
      } else if (!segment.isEmpty()) {
        folders = folders.stream().map(folder -> folder + "/" + segment).toList();
      }
    }
    String last = segments.get(segments.size() - 1);
    return named(
        last.equals("**") ? descendants(stores, folders) : children(stores, folders),
        last,
        pattern);
  }

  private static List<Match> named(List<Match> candidates, String name, String pattern) {
    return candidates.stream()
        .filter(match -> match.entry().isFolder() == pattern.endsWith("/"))
        .filter(matcher(name))
        .toList();
  }

  private static List<Match> descendants(Stores stores, List<String> folders) throws IOException {
    List<Match> all = new ArrayList<>();
    for (List<String> level = folders; !level.isEmpty(); ) {
      List<Match> found = children(stores, level);
      all.addAll(found);
      level = folderUrls(found);
    }
    return all;
  }

  static List<Match> children(Stores stores, Collection<String> folders) throws IOException {
    var found = new ConcurrentLinkedQueue<Match>();
    Parallel.forEach(
        folders,
        folder ->
            stores
                .locate(folder)
                .list()
                .forEach(
                    entry -> found.add(new Match(folder + "/" + entry.location().name(), entry))));
    found.removeIf(match -> match.url().endsWith("/" + FilesFolder.DROPPED_FOLDER));
    return List.copyOf(found);
  }

  private static List<String> folderUrls(List<Match> matches) {
    return matches.stream().filter(match -> match.entry().isFolder()).map(Match::url).toList();
  }

  private static Predicate<Match> matcher(String segment) {
    Predicate<String> name = nameMatcher(segment);
    return match -> name.test(match.entry().location().name());
  }

  /** DuckDB compares bytes, so {@code ?} is one byte of a name's UTF-8. */
  static Predicate<String> nameMatcher(String segment) {
    String regex =
        PART.matcher(asBytes(segment.replaceAll("\\*+", "*")))
            .results()
            .map(
                part ->
                    switch (part.group()) {
                      case "*" -> ".*";
                      case "?" -> ".";
                      default ->
                          part.group(2) == null
                              ? Pattern.quote(part.group())
                              : oneOf(part.group(2), part.group(1));
                    })
            .collect(Collectors.joining());
    Pattern name = Pattern.compile(regex, Pattern.DOTALL);
    return candidate -> name.matcher(asBytes(candidate)).matches();
  }

  private static String oneOf(String members, String negation) {
    var set = new StringBuilder(negation.isEmpty() ? "[\\x00" : "[^\\x00");
    for (int i = 0; i < members.length(); i++) {
      char first = members.charAt(i);
      char last = first;
      if (i + 2 < members.length() && members.charAt(i + 1) == '-') {
        i += 2;
        last = members.charAt(i);
      }
      if (first <= last) {
        set.append(String.format(Locale.ROOT, "\\x%02x-\\x%02x", (int) first, (int) last));
      }
    }
    return set + "]";
  }

  private static String asBytes(String text) {
    return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }
}
