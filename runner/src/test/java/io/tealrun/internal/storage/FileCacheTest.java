package io.tealrun.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.Tealrun;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
  @TempDir Path folder;
  private final AtomicLong downloaded = new AtomicLong();

  private FileCache cache(long limit) {
    return new FileCache(
        new FileCache.Settings(folder.resolve("cache"), limit),
        new Transfers(
            transfer -> {
              if (transfer.bytesDone() == transfer.bytesTotal()) {
                downloaded.addAndGet(transfer.bytesTotal());
              }
            }));
  }

  private Location.Entry file(String name, int size) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    return new LocalLocation(Files.write(folder.resolve(name), content)).status().orElseThrow();
  }

  private static Path fetch(CacheLease lease, Location.Entry file) throws IOException {
    Path copy = lease.newFolder().resolve("copy");
    lease.fetch("test", Map.of(copy, file));
    assertThat(Files.mismatch(copy, file.location().localPath().orElseThrow())).isEqualTo(-1);
    return copy;
  }

  private long bytesToFetch(FileCache cache, Location.Entry file) throws IOException {
    downloaded.set(0);
    try (CacheLease lease = cache.lease()) {
      fetch(lease, file);
    }
    return downloaded.get();
  }

  @Test
  void evictsTheLeastRecentlyUsed() throws IOException {
    FileCache cache = cache(250);
    Location.Entry a = file("a", 100);
    Location.Entry b = file("b", 101);

    assertThat(
            List.of(
                bytesToFetch(cache, a),
                bytesToFetch(cache, b),
                bytesToFetch(cache, a),
                bytesToFetch(cache, file("c", 102)),
                bytesToFetch(cache, a),
                bytesToFetch(cache, b)))
        .containsExactly(100L, 101L, 0L, 102L, 0L, 101L);
    assertThat(folder.resolve("cache/leases")).isEmptyDirectory();
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve("cache/entries"))))
        .isEqualTo("rwx------");
  }

  @Test
  void looksAtItsEntriesOnlyOnceItMayBeFull() throws IOException {
    bytesToFetch(cache(1000), file("a", 100));
    // Any look at the entries would find this one, and evict it for its size.
    Path planted = Files.createDirectory(folder.resolve("cache/entries/planted"));
    Files.createFile(planted.resolve("0-5000"));

    bytesToFetch(cache(1000), file("b", 800));
    assertThat(planted).exists();

    bytesToFetch(cache(1000), file("c", 101));
    assertThat(planted).doesNotExist();
  }

  @Test
  void evictionSparesACopyInUse() throws IOException {
    Location.Entry a = file("a", 100);
    try (CacheLease lease = cache(0).lease()) {
      Path copy = fetch(lease, a);
      bytesToFetch(cache(0), file("b", 50));

      assertThat(folder.resolve("cache/entries")).isEmptyDirectory();
      assertThat(copy).hasSameBinaryContentAs(folder.resolve("a"));
    }
  }

  @Test
  void aCutDownloadIsNotKept() throws IOException {
    Location.Entry whole = file("a", 1000);
    file("a", 400);
    assertThatThrownBy(() -> bytesToFetch(cache(9999), whole)).hasMessageContaining("cut short");

    file("a", 1000);
    assertThat(bytesToFetch(cache(9999), whole)).isEqualTo(1000);
  }

  @Test
  void rivalsThatEvictEachOtherStillReadWholeFiles() throws IOException {
    List<Location.Entry> files = List.of(file("a", 30_000), file("b", 30_001), file("c", 30_002));

    Parallel.forEach(
        IntStream.range(0, 150).boxed().toList(),
        i -> assertThat(bytesToFetch(cache(40_000), files.get(i % 3))).isNotNegative());
  }

  @Test
  void tooLittleDiskIsSaidPlainly() throws IOException {
    FileCache cache = cache(0);
    cache.newLeaseFolder();

    assertThatThrownBy(() -> cache.reserve(Long.MAX_VALUE / 2))
        .hasMessageContainingAll("MB free", "cacheFolder");
  }

  @Test
  void fetchesOnlyTheColumnsThatAreMissing() throws IOException {
    Path parquet = folder.resolve("t.parquet");
    try (var con = Tealrun.builder().build()) {
      con.sql(
          "COPY (SELECT hash(range) AS a, {'x': hash(range + 1)} AS b, range % 5 AS k FROM range(50000)) TO ? (ROW_GROUP_SIZE 10000)",
          parquet);
      Location.Entry file = new LocalLocation(parquet).status().orElseThrow();
      try (CacheLease lease = cache(Long.MAX_VALUE).lease()) {
        Path copy = lease.newFolder().resolve("t.parquet");
        lease.fetchWithout(Set.of("b"), "test", Map.of(copy, file));

        String query = "SELECT sum(a)::VARCHAR FROM read_parquet(?) WHERE k = 3";
        assertThat(con.sql(query, copy).value(String.class))
            .isEqualTo(con.sql(query, parquet).value(String.class));
      }
      long first = downloaded.get();

      assertThat(first).isLessThan(file.size() * 6 / 10);
      assertThat(first + bytesToFetch(cache(Long.MAX_VALUE), file)).isEqualTo(file.size());
    }
  }
}
