package io.tealrun.internal.source;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks among a reply's fields and headers, by their usual names, for signs of further pages. */
final class PagingSigns {
  private static final Pattern NEXT_PATH =
      Pattern.compile(
          "(?i).*(next(?!.?(update|run|sync|refresh))|cursor|continuation|has.?more)[^.]*(\\.(href|url|after|link))?");
  private static final Pattern RANGE = Pattern.compile("\\d+-\\d+/(\\d{1,18})");
  private static final Pattern COUNT = Pattern.compile("\\d{1,18}");

  // These match a name in lower case, without anything but its letters.
  private static final String THINGS =
      "(record|item|result|row|element|entry|entrie|hit|object|doc|document|matche|data|feature)s?";
  private static final Pattern MORE =
      Pattern.compile(
          "(is)?(more|truncated|partial|incomplete)("
              + THINGS
              + "|pages)?(available)?|exceeded.*limit");
  private static final Pattern LAST =
      Pattern.compile("(is)?(last|final)(page|batch)?|(is)?(done|complete|completed)|endof.+");
  private static final Pattern TOKEN =
      Pattern.compile(
          ".*(next(page|cursor|token|link|url|offset)|continuation|pagetoken|scrollid|resumptiontoken|lastevaluatedkey).*");

  /** A cursor if it is opaque. As a number or a time, it more likely repeats the request. */
  private static final Pattern POSITION = Pattern.compile("offset|after|marker|bookmark");

  private static final Pattern NUMBER_OR_TIME = Pattern.compile("[-+\\d:.TZ ]*");
  private static final Pattern PAGES =
      Pattern.compile(
          ".*(totalpages?|pages?count|pagestotal)|(num|nb|max|numberof)?pages|(last|max)page(number)?");
  private static final Pattern TOTAL =
      Pattern.compile(
          "total(?!.*(amount|price|cost|sum|tax|time|ms$|bytes|duration|page)).*|.*(totalcount|total)"
              + "|(odata|"
              + THINGS
              + ")?count|(num|nb|number|numberof)(found|matched|"
              + THINGS
              + ")|found|hits");
  private static final Pattern REMAINING =
      Pattern.compile(THINGS + "remaining|remaining(" + THINGS + "|pages|count)");
  private static final Pattern PAGE_SIZE =
      Pattern.compile(".*perpage|.*pagesize|(page)?limit|maxresults");

  private @Nullable String lead;
  private @Nullable String moreFlag;
  private boolean endFlag;
  private @Nullable String pagesPlace;
  private long pages;
  private @Nullable String totalPlace;
  private long total = -1;
  private @Nullable String sizePlace;
  private long pageSize;
  private boolean endStated;

  /** Takes a single value of the reply, outside its records, that is not null. */
  void field(String path, String value) {
    String place = "'" + path + "'";
    // Elasticsearch gives a total as {value, relation}.
    String name = letters(path.replaceFirst("(?<=total)\\.value$", "").replaceFirst(".*\\.", ""));
    if (!NEXT_PATH.matcher(path).matches()) {
      take(place, name, value);
    } else if (value.matches("true|false") || (name.startsWith("has") && value.matches("[01]"))) {
      flag(place, isTrue(value));
    } else if (!value.isEmpty()) {
      note(place, !value.equals("0"));
    }
  }

  /** Takes a field of the reply that is null. */
  void nothingAt(String path) {
    endStated |= NEXT_PATH.matcher(path).matches();
  }

  /** Takes a list of links, one of which has the relation "next". */
  void nextLinkIn(String path) {
    lead = "'" + path + "'";
  }

  void headers(Map<String, List<String>> headers) {
    headers.forEach(
        (header, values) -> {
          String place = "its " + header + " header";
          String name = letters(header).replaceFirst("^x(pagination|wp)?", "");
          Matcher range = RANGE.matcher(values.get(0));
          if (name.equals("contentrange") && !values.get(0).startsWith("bytes") && range.find()) {
            take(place, "total", range.group(1));
          } else if (!name.matches(".*(ratelimit|quota|usage|request).*")) {
            take(place, name.equals("hasmore") ? "more" : name, values.get(0));
          }
        });
  }

  private void take(String place, String name, String value) {
    if (MORE.matcher(name).matches() && value.matches("true|false|[01]")) {
      flag(place, isTrue(value));
    } else if (LAST.matcher(name).matches() && value.matches("true|false")) {
      flag(place, !isTrue(value));
    } else if (TOKEN.matcher(name).matches()
        || (POSITION.matcher(name).matches() && !NUMBER_OR_TIME.matcher(value).matches())) {
      note(place, !value.matches("|null|false|0"));
    } else if (COUNT.matcher(value).matches()) {
      takeCount(place, name, Long.parseLong(value));
    }
  }

  private void takeCount(String place, String name, long count) {
    if (PAGES.matcher(name).matches()) {
      note(place, count > 1);
      pagesPlace = place;
      pages = count;
    } else if (REMAINING.matcher(name).matches()) {
      flag(place, count > 0);
    } else if (PAGE_SIZE.matcher(name).matches()) {
      sizePlace = place;
      pageSize = count;
    } else if (TOTAL.matcher(name).matches()) {
      // A plain count is as often that of the page, and then says nothing of the end.
      endStated |= name.contains("total");
      if (count > total) {
        totalPlace = place;
        total = count;
      }
    }
  }

  private static boolean isTrue(String value) {
    return value.equals("true") || value.equals("1");
  }

  private void flag(String place, boolean saysMore) {
    note(place, saysMore);
    if (saysMore) {
      moreFlag = place;
    } else {
      endFlag = true;
    }
  }

  private void note(String place, boolean saysMore) {
    if (saysMore) {
      lead = place;
    } else {
      endStated = true;
    }
  }

  /** The place that suggests more than a first page's {@code records}. */
  Optional<String> beyond(long records) {
    if (lead != null) {
      return Optional.of(lead);
    }
    boolean full = pageSize > 0 && records == pageSize && !endStated;
    return full ? Optional.ofNullable(sizePlace) : totalAbove(records);
  }

  /** The place that says outright that more follows this page. */
  Optional<String> moreFlag() {
    return Optional.ofNullable(moreFlag);
  }

  /** Whether the page has a flag or a count of pages that tells where the end is. */
  boolean tellsEnd() {
    return endFlag || pagesPlace != null;
  }

  /** The place that counts more pages than {@code fetched}, unless a flag says that none follow. */
  Optional<String> pagesAbove(long fetched) {
    return pages > Math.max(fetched, 1) && !endFlag
        ? Optional.ofNullable(pagesPlace)
        : Optional.empty();
  }

  /** The place that gives a total above {@code records}. */
  Optional<String> totalAbove(long records) {
    return total > records ? Optional.ofNullable(totalPlace) : Optional.empty();
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }
}
