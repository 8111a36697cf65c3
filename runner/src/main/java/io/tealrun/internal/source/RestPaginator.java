package io.tealrun.internal.source;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Paging;
import io.tealrun.RestSource;
import io.tealrun.TealrunException;
import io.tealrun.internal.http.ApiEndpoint;
import io.tealrun.internal.http.ApiPage;
import io.tealrun.internal.http.HttpDownloader;
import io.tealrun.internal.http.WebAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Fetches a REST API's pages in turn, and adds their records to a spool. */
final class RestPaginator {
  private static final long LARGEST_PAGE = 1L << 30;
  private static final String IGNORE_TOTAL =
      " If the API's totals or next pages are unreliable, set ignore_total: true.";

  /** Tells pages apart. Two checksums, so that 100,000 pages do not collide by chance. */
  private record Content(long records, long crc32, long crc32c) {}

  private final RestSource source;
  private final ApiEndpoint api;
  private final RecordSpool spool;
  private final Set<UUID> addresses = new HashSet<>();
  private final Set<Content> contents = new HashSet<>();
  private final CRC32 crc32 = new CRC32();
  private final CRC32C crc32c = new CRC32C();
  private long pages;
  private @Nullable String stopped;

  /** Why the last page, if it has no records, may not mean that the API has none. */
  private Optional<String> doubt = Optional.empty();

  /** Where the last page reports an error, if nothing shows that the load is complete. */
  private Optional<String> endError = Optional.empty();

  private PagingSigns previousPage = new PagingSigns("");

  /** Of the page whose total stands. */
  private PagingSigns total = new PagingSigns("");

  /** Of the latest page that tells where the end is. */
  private PagingSigns end = new PagingSigns("");

  RestPaginator(RestSource source, ApiEndpoint api, RecordSpool spool) {
    this.source = source;
    this.api = api;
    this.spool = spool;
  }

  /** Fetches every page, and says why if that may not be every record. */
  Optional<String> fetch(HttpDownloader http, Path file) throws IOException {
    Optional<WebAddress> next = Optional.of(countedAddress().orElse(api.first()));
    while (next.isPresent() && stopped == null) {
      pages++;
      try {
        next = fetch(http, next.get(), file);
      } catch (TealrunException e) {
        throw e.withMessage(place() + e.getMessage(), e);
      } catch (JsonProcessingException e) {
        // Jackson's message quotes the reply, which may repeat a secret.
        JsonLocation at = e.getLocation();
        throw new TealrunException(
            place()
                + "The reply is not valid JSON, is cut short or repeats a key"
                + (at == null
                    ? "."
                    : ", at line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
      }
    }
    if (stopped != null) {
      return Optional.of(stopped);
    }
    Optional<String> shortfall =
        total
            .totalAbove(spool.count())
            .filter(any -> !(source.paging() instanceof Paging.None))
            .map(
                place ->
                    "The pages ended after "
                        + spool.count()
                        + " records, but "
                        + place
                        + " gives a higher total.");
    if (shortfall.isPresent() && !source.ignoresTotal()) {
      throw new TealrunException(
          place()
              + shortfall.get()
              + " Run the task again if the API was failing or its data was changing, or else correct paging."
              + IGNORE_TOTAL);
    } else if (endError.isPresent()) {
      throw new TealrunException(
          "%sThe paging ends here, but %s reports an error. Run the task again, or set ignore_total: true if the API always ends so."
              .formatted(place(), endError.get()));
    }
    return shortfall;
  }

  /** Why a load that found no records does not show that the API has none, if it does not. */
  Optional<String> whyNotProvenEmpty() {
    return doubt;
  }

  private String place() {
    return "Page " + pages + " of " + api.first() + ": ";
  }

  /** The address after the pages so far, if the paging goes by counting pages or records. */
  private Optional<WebAddress> countedAddress() {
    if (source.paging() instanceof Paging.Page page) {
      return Optional.of(
          api.first().withQuery(page.parameter(), Long.toString(page.first() + pages)));
    } else if (source.paging() instanceof Paging.Offset offset) {
      return Optional.of(api.first().withQuery(offset.parameter(), Long.toString(spool.count())));
    }
    return Optional.empty();
  }

  private Optional<WebAddress> fetch(HttpDownloader http, WebAddress address, Path file)
      throws IOException {
    if (!addresses.add(address.fingerprint())) {
      throw new TealrunException("The paging loops: an earlier page had the same URL or cursor.");
    }
    // Counted pages end with an empty one, which does not count against the limit.
    boolean counted =
        source.paging() instanceof Paging.Page || source.paging() instanceof Paging.Offset;
    if (!counted && isBeyond(pages, source.pageLimit(), "pages")) {
      return Optional.empty();
    }
    ApiPage reply = http.save(api, address, file, LARGEST_PAGE);
    long before = spool.count();
    crc32.reset();
    crc32c.reset();
    var page = new JsonPage(source.records(), nextPath(), this::take);
    if (!reply.noContent()) {
      page.read(file);
    }
    PagingSigns signs = page.signs();
    signs.headers(reply.headers());
    if (signs.updatesTotalOf(total)) {
      total = signs;
    }
    if (signs.tellsEnd()) {
      end = signs;
    }
    long records = spool.count() - before;
    if (records > 0 && !contents.add(new Content(records, crc32.getValue(), crc32c.getValue()))) {
      throw new TealrunException(
          "The paging loops: an earlier page had the same records. Check the paging parameter's name.");
    }
    Optional<WebAddress> next =
        counted ? countedAddress().filter(any -> records > 0) : linkedAddress(reply, page);
    if (next.isEmpty() && stopped == null && !(source.paging() instanceof Paging.None)) {
      checkEnd(reply, signs, records == 0, counted || reply.noContent() ? pages - 1 : pages);
    }
    if (next.isEmpty() && spool.count() == 0) {
      judgeEmpty(reply, signs);
    }
    previousPage = signs;
    return next;
  }

  /** A reply that reports an error is apt to give a total of 0 too, so that proves nothing here. */
  private void judgeEmpty(ApiPage reply, PagingSigns signs) {
    Optional<String> error = signs.error(/* hasRecords= */ false);
    endError = error.filter(any -> !source.ignoresTotal());
    Optional<String> more =
        signs.moreFlag().or(() -> signs.totalAbove(0).filter(any -> !source.ignoresTotal()));
    doubt =
        reply.noContent()
            ? Optional.of("it answered HTTP 204, without a list")
            : error
                .map(place -> place + " reports an error")
                .or(() -> more.map(place -> place + " says that there are some"));
  }

  private void checkEnd(ApiPage reply, PagingSigns last, boolean empty, long fetched) {
    long reached =
        fetched + (source.paging() instanceof Paging.Page page ? Math.max(page.first() - 1, 0) : 0);
    // What a page after the last one says is of no account.
    if (!(empty && previousPage.isLast())) {
      // A reply without content says nothing, so what the page before it said still stands.
      PagingSigns flags = reply.noContent() ? previousPage : last;
      boolean counted =
          total.isMetBy(spool.count(), reached) || end.isMetBy(spool.count(), reached);
      boolean complete = counted && !source.ignoresTotal();
      refuseMore(flags.moreFlag(), "");
      if (!(empty && complete)) {
        refuseMore(flags.notLast(), "");
      }
      // Some APIs name a next page whether or not there is one.
      if (!complete && !last.hasEndFlag() && !source.ignoresTotal()) {
        refuseMore(
            last.nextAfter(position()).or(() -> reply.nextLink().map(link -> "its Link header")),
            IGNORE_TOTAL);
      }
      endError = complete || source.ignoresTotal() ? Optional.empty() : last.error(!empty);
    }
    if (!source.ignoresTotal()) {
      refuseMore(end.pagesAbove(reached), IGNORE_TOTAL);
    }
  }

  /** The page number or offset of the last request, which was for an empty page, or else 0. */
  private long position() {
    if (source.paging() instanceof Paging.Page page) {
      return page.first() + pages - 1;
    }
    return source.paging() instanceof Paging.Offset ? spool.count() : 0;
  }

  private static void refuseMore(Optional<String> sign, String advice) {
    if (sign.isPresent()) {
      throw new TealrunException(
          "The paging ends here, but "
              + sign.get()
              + " says that there is more. Run the task again if the API's data was changing, or else correct paging. To keep only the first pages, set stop_after_pages."
              + advice);
    }
  }

  private void take(JsonNode record) {
    if (!isBeyond(pages, source.pageLimit(), "pages")
        && !isBeyond(spool.count() + 1, source.recordLimit(), "records")) {
      byte[] stored = spool.add(record);
      crc32.update(stored);
      crc32c.update(stored);
    }
  }

  private boolean isBeyond(long number, RestSource.Limit limit, String unit) {
    if (number <= limit.count()) {
      return false;
    }
    if (limit.beyond() == RestSource.Beyond.FAIL) {
      throw new TealrunException(
          "There are more than %s %s. Raise max_%s, or keep the first ones with stop_after_%s."
              .formatted(limit.count(), unit, unit, unit));
    }
    stopped = "Stopped after " + limit.count() + " " + unit + ", as asked; the API has more.";
    return true;
  }

  private @Nullable String nextPath() {
    if (source.paging() instanceof Paging.NextUrl url) {
      return url.path();
    }
    return source.paging() instanceof Paging.Cursor cursor ? cursor.path() : null;
  }

  private Optional<WebAddress> linkedAddress(ApiPage reply, JsonPage page) {
    Paging paging = source.paging();
    if (paging instanceof Paging.None) {
      return Optional.empty();
    }
    Optional<String> next = paging instanceof Paging.LinkHeader ? reply.nextLink() : page.next();
    if (next.isEmpty() && pages == 1 && stopped == null) {
      PagingSigns signs = page.signs();
      Optional<String> higher =
          signs.totalAbove(spool.count()).filter(any -> !source.ignoresTotal());
      Optional<String> overlooked =
          signs
              .beyond(spool.count())
              .or(() -> higher)
              .filter(any -> !page.hasNextField())
              .or(() -> reply.nextLink().map(link -> "its Link header"));
      if (overlooked.isPresent()) {
        throw new TealrunException(
            "The paging finds no next page, but "
                + overlooked.get()
                + " suggests one. Say how the API pages under paging, or set that to none."
                + (overlooked.equals(higher) ? IGNORE_TOTAL : ""));
      }
    }
    return next.map(
        value ->
            paging instanceof Paging.Cursor cursor
                ? api.first().withQuery(cursor.parameter(), value)
                : reply.follow(value));
  }
}
