package io.tealrun.internal.formats;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.base.ParserBase;
import io.tealrun.QueryException;
import io.tealrun.internal.formats.JsonShape.Kind;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** What a look at every value of one JSON file has found. */
final class JsonScan {
  /** The values that are inside no other. */
  private final JsonShape roots;

  /** The parts in which it was read, each of whole values; none if it was read in one go. */
  private List<FilePart> parts = List.of();

  private long lines;

  /** The first line that a value goes on after, or shares with another; 0 if there is none. */
  private long irregularLine;

  private JsonScan(JsonOptions options) {
    roots = new JsonShape(options);
  }

  static JsonScan of(InputFile file, TextInput input, JsonOptions options, int threads)
      throws IOException {
    if (FilePart.suits(file, input, threads)) {
      try {
        return inParts(file, options, threads);
      } catch (QueryException perhapsOfTheCut) {
        // A cut inside a value leaves it unfinished. If the error is real, this finds its line.
      }
    }
    try (InputStream in = input.open(file)) {
      return read(file, in, options);
    }
  }

  private static JsonScan inParts(InputFile file, JsonOptions options, int threads)
      throws IOException {
    var whole = new JsonScan(options);
    whole.parts = FilePart.of(file.path());
    // In batches, as each part's shape may be large.
    for (int from = 0; from < whole.parts.size(); from += JsonTable.SCANS_AT_ONCE) {
      int to = Math.min(from + JsonTable.SCANS_AT_ONCE, whole.parts.size());
      Parallel.map(whole.parts.subList(from, to), threads, part -> read(file, part.open(), options))
          .forEach(whole::add);
    }
    return whole;
  }

  private static JsonScan read(InputFile file, InputStream in, JsonOptions options)
      throws IOException {
    var scan = new JsonScan(options);
    try (ParserBase parser = JsonSyntax.parser(in)) {
      var profiler = new JsonProfiler(file, parser, options);
      long start = 0;
      long previousEnd = 0;
      try {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
          start = parser.getTokenLineNr();
          profiler.add(token, scan.roots);
          long end = parser.getTokenLineNr();
          if (scan.irregularLine == 0 && (start == previousEnd || end > start)) {
            scan.irregularLine = start;
          }
          previousEnd = end;
          start = 0;
        }
      } catch (JsonProcessingException e) {
        throw JsonSyntax.error(file, e, parser.currentLocation(), start);
      }
      scan.lines = parser.currentLocation().getLineNr() - 1L;
    }
    return scan;
  }

  private void add(JsonScan later) {
    roots.addAll(later.roots, lines);
    if (irregularLine == 0 && later.irregularLine > 0) {
      irregularLine = lines + later.irregularLine;
    }
    lines += later.lines;
  }

  List<FilePart> parts() {
    return parts;
  }

  /** Fails if the file is empty, or has another layout than the options say. */
  JsonLayout layout(InputFile file, JsonOptions options) {
    boolean oneArray = roots.count == 1 && roots.has(Kind.ARRAY);
    if (roots.count == 0 && !options.allowsEmptyFiles) {
      throw file.error(
          "The file is empty, and has not even []. If that can be right, give the reader the option format = 'newline_delimited'.");
    } else if (options.layout == JsonLayout.ARRAY && !oneArray && roots.count > 0) {
      throw file.error("The file is not one JSON array. Give the reader format = 'auto'.");
    } else if (options.layout == JsonLayout.LINES && irregularLine > 0) {
      throw file.error(
          irregularLine,
          "This line does not hold one whole JSON value. Give the reader format = 'auto'.");
    } else if (oneArray && (options.layout == null || options.layout == JsonLayout.ARRAY)) {
      return JsonLayout.ARRAY;
    }
    return irregularLine == 0 ? JsonLayout.LINES : JsonLayout.SEQUENCE;
  }

  JsonShape records(JsonLayout layout) {
    return layout == JsonLayout.ARRAY ? roots.elements() : roots;
  }
}
