package io.tealrun.internal.storage;

import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.http.HttpDownloader;
import io.tealrun.internal.http.WebAddress;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Response;

/** A file on a web server. Only GET is used, because a presigned URL allows nothing else. */
public final class WebFile implements Location {
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

  private final HttpDownloader http;
  private final WebAddress address;

  WebFile(HttpDownloader http, WebAddress address) {
    this.http = http;
    this.address = address;
  }

  /**
   * Describes the file if the server sends ranges of a version that it names, so that the cache can
   * fetch it like any other. Otherwise puts a copy at {@code link} straight away.
   */
  public Optional<Entry> describeOrCopy(Path link, CacheLease lease) throws IOException {
    Files.createDirectories(Objects.requireNonNull(link.getParent()));
    Optional<Entry> ranged =
        http.get(
            address,
            () -> Headers.of("Range", "bytes=0-0"),
            response -> {
              if (response.code() == 200 && !isEncoded(response)) {
                copy(response, link, lease);
              }
              return rangeOf(response)
                  .flatMap(range -> entry(response, Long.parseLong(range.group(2))));
            });
    if (ranged.isEmpty() && Files.notExists(link)) {
      // DuckDB unpacks a .gz itself, even one that the server calls an encoding.
      Headers headers =
          name().endsWith(".gz") ? Headers.of("Accept-Encoding", "identity") : Headers.of();
      http.get(address, () -> headers, response -> copy(response, link, lease));
    }
    return ranged;
  }

  private Path copy(Response response, Path link, CacheLease lease) throws IOException {
    if (response.code() != 200) {
      throw new StorageException(url() + " answered HTTP " + response.code() + ". Check the URL.");
    }
    InputStream body = response.body().byteStream();
    Optional<Entry> version = entry(response, response.body().contentLength());
    try {
      if (version.isPresent()) {
        lease.fetchFrom(body, version.get(), link);
      } else {
        Files.copy(body, link);
      }
      return link;
    } catch (IOException e) {
      Files.deleteIfExists(link);
      throw e;
    }
  }

  /** Empty unless a change to the file would be noticed. */
  private Optional<Entry> entry(Response response, long size) {
    Instant modified = response.headers().getInstant("Last-Modified");
    Instant now =
        Objects.requireNonNullElseGet(response.headers().getInstant("Date"), Instant::now);
    String tag = strongTag(response);
    // A date counts whole seconds, so a file that is that new can change again and keep it.
    boolean dated = modified != null && modified.isBefore(now.minusSeconds(1));
    return size >= 0 && (dated || !tag.isEmpty())
        ? Optional.of(
            new Entry(this, false, size, Objects.requireNonNullElse(modified, Instant.EPOCH), tag))
        : Optional.empty();
  }

  private static String strongTag(Response response) {
    String tag = response.header("ETag");
    return tag == null || tag.startsWith("W/") ? "" : tag;
  }

  private static boolean isEncoded(Response response) {
    String encoding = response.header("Content-Encoding");
    return encoding != null && !encoding.equalsIgnoreCase("identity");
  }

  private static Optional<Matcher> rangeOf(Response response) {
    String range = response.header("Content-Range");
    if (range == null || response.code() != 206 || isEncoded(response)) {
      return Optional.empty();
    }
    return Optional.of(CONTENT_RANGE.matcher(range)).filter(Matcher::matches);
  }

  /** After a cut reply, carries on from the first byte that is missing. */
  @Override
  public void download(Entry known, long offset, long length, OutputStream out) {
    var next = new AtomicLong(offset);
    long end = offset + length;
    http.get(
        address,
        () -> Headers.of("Range", "bytes=" + next.get() + "-" + (end - 1)),
        response -> {
          requireVersion(known, next.get(), response);
          InputStream body = response.body().byteStream();
          var buffer = new byte[64 << 10];
          while (next.get() < end) {
            int count = body.read(buffer, 0, (int) Math.min(buffer.length, end - next.get()));
            if (count < 0) {
              throw new EOFException("the reply was cut short");
            }
            out.write(buffer, 0, count);
            next.addAndGet(count);
          }
          return end;
        });
  }

  private void requireVersion(Entry known, long start, Response response) {
    Optional<Entry> sent =
        response.code() == 200 && start == 0
            ? entry(response, response.body().contentLength())
            : rangeOf(response)
                .filter(range -> Long.parseLong(range.group(1)) == start)
                .flatMap(range -> entry(response, Long.parseLong(range.group(2))));
    if (!sent.equals(Optional.of(known))) {
      throw new StorageException(url() + " changed while it was being fetched. Try again.");
    }
  }

  @Override
  public Location resolve(String path) {
    return new WebFile(http, address.resolve(path));
  }

  @Override
  public String name() {
    return url().substring(url().lastIndexOf('/') + 1);
  }

  @Override
  public String url() {
    return address.toString();
  }

  /** The query can choose the content. The cache keeps only a hash of this. */
  @Override
  public String identity() {
    return address.url().toString();
  }

  @Override
  public Optional<Entry> status() {
    throw notAStore();
  }

  @Override
  public List<Entry> listFrom(String firstName) {
    throw notAStore();
  }

  @Override
  public SeekableByteChannel open() {
    throw notAStore();
  }

  @Override
  public void create(Content content) {
    throw notAStore();
  }

  @Override
  public void replace(Content content) {
    throw notAStore();
  }

  @Override
  public void delete() {
    throw notAStore();
  }

  private TealrunException notAStore() {
    return new TealrunException(
        url() + " is on a web server, which cannot hold tables. Use an abfss:// or s3:// URL.");
  }
}
