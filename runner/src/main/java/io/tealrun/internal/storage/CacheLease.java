package io.tealrun.internal.storage;

import static java.util.Objects.requireNonNull;

import io.tealrun.Transfer;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One session's use of the cache. The paths that it gives out stay valid until it is closed. */
public final class CacheLease implements AutoCloseable {
  private static final long PIECE_BYTES = 8 << 20;

  /** Enough for the footer of most files. */
  private static final long TAIL_BYTES = 16 << 10;

  /** Below this, a request costs more than the bytes it would save. */
  private static final long SMALL_FILE_BYTES = 64 << 10;

  private record Copy(Location.Entry file, Path link, List<ByteRange> present) {}

  private final FileCache cache;
  private final Transfers transfers;
  private @Nullable Path folder;
  private volatile boolean grew;

  CacheLease(FileCache cache, Transfers transfers) {
    this.cache = cache;
    this.transfers = transfers;
  }

  /** A new empty folder on the cache's disk, deleted with the lease. */
  public Path newFolder() throws IOException {
    if (folder == null) {
      folder = cache.newLeaseFolder();
    }
    return Files.createTempDirectory(folder, "");
  }

  /**
   * Puts a whole copy of each file at its path, which must be new and under a {@link #newFolder}.
   */
  public void fetch(String subject, Map<Path, Location.Entry> files) throws IOException {
    fill(subject, open(files), copy -> List.of(ByteRange.all(copy.file())));
  }

  /** As {@link #fetch}, for a file that comes only whole. Reads nothing if the cache has it. */
  void fetchFrom(InputStream content, Location.Entry file, Path link) throws IOException {
    ByteRange whole = ByteRange.all(file);
    if (whole.minus(cache.open(file, link)).isEmpty()) {
      return;
    }
    grew = true;
    cache.reserve(file.size());
    IORunnable write =
        () -> {
          try (OutputStream out = Files.newOutputStream(link, StandardOpenOption.WRITE)) {
            content.transferTo(out);
          }
        };
    transfers.run(
        Transfer.Direction.DOWNLOAD,
        file.location().name(),
        List.of(new Transfers.Piece(file.size(), write)));
    cache.filled(file, link, whole);
  }

  /** As {@link #fetch}, for Parquet files, leaving holes in place of some top-level columns. */
  public void fetchWithout(Set<String> columns, String subject, Map<Path, Location.Entry> files)
      throws IOException {
    if (columns.isEmpty()) {
      fetch(subject, files);
      return;
    }
    fill(
        subject,
        withFooters(subject, files),
        copy -> ByteRange.all(copy.file()).minus(ParquetFooter.ofColumns(copy.link(), columns)));
  }

  /** As {@link #fetch}, for Parquet files, of which only the footers are sure to be there. */
  public void fetchFooters(String subject, Map<Path, Location.Entry> files) throws IOException {
    withFooters(subject, files);
  }

  /** Returns the copies that may still lack something. */
  private List<Copy> withFooters(String subject, Map<Path, Location.Entry> files)
      throws IOException {
    List<Copy> copies = open(files);
    fill(subject, copies, copy -> List.of(tail(copy)));
    List<Copy> large = copies.stream().filter(copy -> !isSmall(copy)).toList();
    fill(subject, large, copy -> List.of(footer(copy)));
    return large;
  }

  private static ByteRange footer(Copy copy) throws IOException {
    try {
      return ParquetFooter.range(copy.link());
    } catch (IOException e) {
      throw new IOException(copy.file().location().url() + ": " + e.getMessage(), e);
    }
  }

  private static ByteRange tail(Copy copy) {
    long size = copy.file().size();
    return new ByteRange(isSmall(copy) ? 0 : size - TAIL_BYTES, size);
  }

  private static boolean isSmall(Copy copy) {
    return copy.file().size() <= SMALL_FILE_BYTES;
  }

  /** Keeps a file under a {@link #newFolder} as the copy of one that has been uploaded. */
  public void adopt(Location.Entry file, Path local) throws IOException {
    grew = true;
    cache.adopt(file, local);
  }

  private List<Copy> open(Map<Path, Location.Entry> files) throws IOException {
    List<Copy> copies = new ArrayList<>();
    for (Map.Entry<Path, Location.Entry> file : files.entrySet()) {
      Path link = file.getKey();
      Files.createDirectories(requireNonNull(link.getParent()));
      List<ByteRange> present = cache.open(file.getValue(), link);
      copies.add(new Copy(file.getValue(), link, new CopyOnWriteArrayList<>(present)));
    }
    return copies;
  }

  private void fill(String subject, List<Copy> copies, IOFunction<Copy, List<ByteRange>> wanted)
      throws IOException {
    List<Transfers.Piece> pieces = new ArrayList<>();
    for (Copy copy : copies) {
      wanted.apply(copy).stream()
          .flatMap(range -> range.minus(copy.present()).stream())
          .flatMap(range -> range.cut(PIECE_BYTES))
          .forEach(
              range ->
                  pieces.add(new Transfers.Piece(range.length(), () -> download(copy, range))));
    }
    if (!pieces.isEmpty()) {
      grew = true;
      cache.reserve(pieces.stream().mapToLong(Transfers.Piece::bytes).sum());
      transfers.run(Transfer.Direction.DOWNLOAD, subject, pieces);
    }
  }

  private void download(Copy copy, ByteRange range) throws IOException {
    Location source = copy.file().location();
    try (FileChannel file = FileChannel.open(copy.link(), StandardOpenOption.WRITE)) {
      OutputStream out = Channels.newOutputStream(file.position(range.start()));
      source.download(copy.file(), range.start(), range.length(), out);
      if (file.position() != range.end()) {
        throw new EOFException("the download of " + source.url() + " was cut short");
      }
    }
    cache.filled(copy.file(), copy.link(), range);
    copy.present().add(range);
  }

  @Override
  public void close() {
    try {
      if (folder != null) {
        LocalLocation.deleteTree(folder);
      }
      if (grew) {
        cache.trim();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(CacheLease.class).warn("Cannot tidy the file cache", e);
    }
  }
}
