package io.tealrun.internal.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
  private static final Pattern ERROR = Pattern.compile("(?i)errors?(\\.message|.?message)?");
  private static final Pattern NO_ERROR =
      Pattern.compile("(?i)0*|200|false|no.?errors?|none|null|ok|success");

  /** Beside records these may describe the data. In a page without any, they explain that. */
  private static final Pattern FAILURE =
      Pattern.compile(
          "(?i)(meta\\.)?(errors?|exception|fault)([._]?(message|msg|code|description|detail|reason|status|type))?");

  private static final Pattern FAILED_STATUS =
      Pattern.compile(
          "(?i)(ok|success)=false|status(.?code)?=(error|fail|failed|failure|401|403|429|5\\d\\d)");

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

  /** When false, these say that the page is whole, and not that it is the last. */
  private static final Pattern CUT = Pattern.compile("(is)?(truncated|partial|incomplete).*");

  /** Words that an echoed filter or any other object may use too. */
  private static final Pattern GENERIC =
      Pattern.compile(
          "(is)?(last|final|done|completed?|more|truncated|partial|incomplete)|endof.+|next");

  private static final Pattern PAGING_OBJECT =
      Pattern.compile(
          ".*(paging|pagination|pager|pageinfo|meta|metadata)|pages?|cursors?|links?|info");
  private static final Pattern FILTER_PATH =
      Pattern.compile("(?i)(.*\\.)?(filters?|params|parameters|facets|aggregations)\\..*");

  /** Narrower than NEXT_PATH, since a last page may well have its own cursor, or the previous. */
  private static final Pattern NEXT =
      Pattern.compile(".*next(page|records)?(cursor|token|link|url|uri|href|offset|number|after)?");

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

  private final String recordsPath;
  private final Map<String, String> nextByPlace = new LinkedHashMap<>();
  private @Nullable String lead;
  private @Nullable String notLast;
  private boolean nextIsNull;
  private @Nullable String moreFlag;
  private boolean endFlag;
  private @Nullable String pagesPlace;
  private long pages;
  private @Nullable String totalPlace;
  private long total = -1;
  private @Nullable String sizePlace;
  private long pageSize;
  private boolean endStated;
  private @Nullable String error;
  private @Nullable String failure;

  PagingSigns(String recordsPath) {
    this.recordsPath = recordsPath;
  }

  /** Takes a single value of the reply, outside its records, that is not null. */
  void field(String path, String value) {
    String place = "'" + path + "'";
    // Elasticsearch gives a total as {value, relation}.
    String name = letters(path.replaceFirst("(?<=total)\\.value$", "").replaceFirst(".*\\.", ""));
    if ((GENERIC.matcher(name).matches() && !isAboutPaging(path))
        || (TOTAL.matcher(name).matches() && FILTER_PATH.matcher(path).matches())) {
      return;
    }
    boolean saysError = !NO_ERROR.matcher(value).matches();
    if (saysError && ERROR.matcher(path).matches()) {
      error = place;
    } else if ((saysError && FAILURE.matcher(path).matches())
        || FAILED_STATUS.matcher(path + "=" + value).matches()) {
      failure = place;
    }
    takeNext(place, letters(path), value);
    if (!NEXT_PATH.matcher(path).matches()) {
      take(place, name, value);
    } else if (value.matches("true|false") || (name.startsWith("has") && value.matches("[01]"))) {
      flag(place, isTrue(value));
    } else if (!value.isEmpty()) {
      note(place, !value.equals("0"));
    }
  }

  /** Whether the field is at the top, in an object around the records, or in a paging object. */
  private boolean isAboutPaging(String path) {
    String parent = path.substring(0, path.lastIndexOf('.') + 1);
    return recordsPath.startsWith(parent)
        || PAGING_OBJECT.matcher(letters(parent.replaceFirst(".*\\.(?=.)", ""))).matches();
  }

  private void takeNext(String place, String name, String value) {
    if (NEXT.matcher(name).matches() && !value.matches("|null|true|false|0|-1")) {
      nextByPlace.put(place, value);
    }
  }

  /** Takes a field of the reply that is null. */
  void nothingAt(String path) {
    endStated |= NEXT_PATH.matcher(path).matches();
    nextIsNull |= NEXT.matcher(letters(path)).matches();
  }

  /** Takes a list of the reply, other than its records, that is not empty. */
  void filledList(String path) {
    if (FAILURE.matcher(path).matches()) {
      failure = "'" + path + "'";
    }
  }

  /** Takes a list of links, one of which has the relation "next". */
  void nextLinkIn(String path) {
    lead = "'" + path + "'";
    nextByPlace.put(lead, "");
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
            takeNext(place, name, values.get(0));
            take(place, name.equals("hasmore") ? "more" : name, values.get(0));
          }
        });
  }

  private void take(String place, String name, String value) {
    if (CUT.matcher(name).matches() && value.matches("false|0")) {
      note(place, false);
    } else if (MORE.matcher(name).matches() && value.matches("true|false|[01]")) {
      flag(place, isTrue(value));
    } else if (LAST.matcher(name).matches() && name.contains("last") && value.equals("false")) {
      note(place, true);
      notLast = place;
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

  /** The place, other than a total, that suggests more than a first page's {@code records}. */
  Optional<String> beyond(long records) {
    if (lead != null) {
      return Optional.of(lead);
    }
    boolean full = pageSize > 0 && records == pageSize && !endStated;
    return full ? Optional.ofNullable(sizePlace) : Optional.empty();
  }

  /** The place that names a next page, unless that is a number up to {@code position}. */
  Optional<String> nextAfter(long position) {
    return nextByPlace.entrySet().stream()
        .filter(
            next ->
                !COUNT.matcher(next.getValue()).matches()
                    || Long.parseLong(next.getValue()) > position)
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** The place that denies that this is the last page, as a page after the last may do too. */
  Optional<String> notLast() {
    return Optional.ofNullable(notLast);
  }

  /** The place where the reply reports an error. */
  Optional<String> error(boolean hasRecords) {
    return Optional.ofNullable(error == null && !hasRecords ? failure : error);
  }

  boolean hasEndFlag() {
    return endFlag;
  }

  /** Whether the page says that it is the last, and nothing in it says otherwise. */
  boolean isLast() {
    return (endFlag || (nextIsNull && nextByPlace.isEmpty()))
        && moreFlag == null
        && notLast == null;
  }

  /** Whether its total, or else its count of pages, is just what was fetched. */
  boolean isMetBy(long records, long fetched) {
    // A plain count may be that of the page alone.
    boolean isTotal = totalPlace != null && letters(totalPlace).contains("total");
    return pagesPlace == null ? isTotal && total == records : pages == fetched;
  }

  /** Whether its total replaces an earlier page's. Many APIs give 0 on any page that is empty. */
  boolean updatesTotalOf(PagingSigns earlier) {
    return total > earlier.total || (total > 0 && Objects.equals(totalPlace, earlier.totalPlace));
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
