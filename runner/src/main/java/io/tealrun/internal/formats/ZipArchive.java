package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A zip file, which a workbook is too. It counts the bytes that come out of it against a limit,
 * whatever sizes it declares, and checks each member against its checksum. For one thread.
 */
final class ZipArchive implements Closeable {
  private static final int MAX_MEMBERS = 100_000;
  private static final long ALWAYS_ALLOWED = 256L << 20;
  private static final int MAX_RATIO = 200;
  private static final long MAX_BYTES = 32L << 30;

  private final InputFile file;
  private final ZipFile zip;
  private final long limit;
  private long unpacked;

  ZipArchive(InputFile file) throws IOException {
    this.file = file;
    this.limit = Math.min(MAX_BYTES, Math.max(ALWAYS_ALLOWED, MAX_RATIO * Files.size(file.path())));
    this.zip = ZipFile.builder().setPath(file.path()).get();
  }

  /** Without its folders. */
  List<ZipArchiveEntry> members() {
    List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
    if (entries.size() > MAX_MEMBERS) {
      throw file.error("It has more than 100,000 members, the limit. Split it, or unpack it.");
    }
    return entries.stream().filter(entry -> !entry.isDirectory()).toList();
  }

  /** A member's content, which counts against the limit. */
  InputStream open(ZipArchiveEntry member) throws IOException {
    if (member.getGeneralPurposeBit().usesEncryption()) {
      throw file.error("It is encrypted. Save it without a password.");
    } else if (!zip.canReadEntryData(member)) {
      throw file.error("It is packed by a method that cannot be read. Pack it again with Deflate.");
    } else if (member.getSize() > limit - unpacked) {
      throw tooLarge();
    }
    var checksum = new CRC32();
    return counted(
        new ProxyInputStream(new CheckedInputStream(zip.getInputStream(member), checksum)) {
          @Override
          protected void afterRead(int bytes) throws IOException {
            if (bytes < 0 && checksum.getValue() != member.getCrc()) {
              throw new IOException(member.getName() + " does not match its checksum");
            }
          }
        });
  }

  /** The content of a member that has been read to its end, and so counted and checked. */
  InputStream reopen(ZipArchiveEntry member) throws IOException {
    return zip.getInputStream(member);
  }

  /** Counts the bytes of a stream that unpacks a member further. */
  InputStream counted(InputStream content) {
    return new ProxyInputStream(content) {
      @Override
      protected void afterRead(int bytes) throws IOException {
        count(Math.max(0, bytes));
      }
    };
  }

  /** Counts bytes that its content gives rise to. */
  void count(long bytes) throws InterruptedIOException {
    unpacked += bytes;
    if (unpacked > limit) {
      throw tooLarge();
    } else if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the thread was interrupted");
    }
  }

  private QueryException tooLarge() {
    return file.error(
        "It unpacks to more than %s MiB, the limit for a file of its size: 200 times that size, at least 256 MiB and at most 32 GiB. Read its data from plain files."
            .formatted(limit >> 20));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
