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
  private PagingSigns firstPage = new PagingSigns();
  private PagingSigns previousPage = new PagingSigns();

  /** Of the latest page that tells where the end is. */
  private PagingSigns end = new PagingSigns();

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
    if (stopped != null || source.paging() instanceof Paging.None) {
      return Optional.ofNullable(stopped);
    }
    // No error, since totals are often estimates, and records come and go between requests.
    return firstPage
        .totalAbove(spool.count())
        .map(
            total ->
                "The pages ended after "
                    + spool.count()
                    + " records, though the first gave a higher total in "
                    + total
                    + ".");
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
    if (pages == 1) {
      firstPage = signs;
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
      // A reply without content says nothing, so what the page before it said still stands.
      checkEnd(
          reply.noContent() ? previousPage : signs,
          counted || reply.noContent() ? pages - 1 : pages);
    }
    previousPage = signs;
    return next;
  }

  private void checkEnd(PagingSigns lastPage, long fetched) {
    long skipped = source.paging() instanceof Paging.Page page ? Math.max(page.first() - 1, 0) : 0;
    Optional<String> more = lastPage.moreFlag().or(() -> end.pagesAbove(skipped + fetched));
    if (more.isPresent()) {
      throw new TealrunException(
          "The paging ends here, but "
              + more.get()
              + " says that there is more. Run the task again if the API's data was changing, or else correct paging. To keep only the first pages, set stop_after_pages.");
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
      Optional<String> overlooked =
          (page.hasNextField() ? Optional.<String>empty() : firstPage.beyond(spool.count()))
              .or(() -> reply.nextLink().map(link -> "its Link header"));
      if (overlooked.isPresent()) {
        throw new TealrunException(
            "The paging finds no next page, but "
                + overlooked.get()
                + " suggests one. Say how the API pages under paging, or set that to none.");
      }
    }
    return next.map(
        value ->
            paging instanceof Paging.Cursor cursor
                ? api.first().withQuery(cursor.parameter(), value)
                : reply.follow(value));
  }
}
