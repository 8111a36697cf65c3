package io.tealrun.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Retry;
import io.tealrun.internal.util.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has exports to one destination publish in turns, on any store and from any machine.
 *
 * <p>The lock is a file that its holder keeps rewriting. One that stays the same for a whole lease
 * was left by a process that died. Deleting that file would race with others who have found the
 * same, so the lock passes to a file with the next number.
 */
final class ExportLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ExportLock.class);
  private static final Duration LEASE = Duration.ofSeconds(30);
  private static final int RENEWALS_IN_A_LEASE = 6;
  private static final Retry POLLS =
      new Retry(Retry.UNLIMITED, Duration.ofMillis(20), Duration.ofSeconds(1));

  /** So old a file is abandoned, however far its store's clock is from this machine's. */
  private static final Duration SURELY_ABANDONED = Duration.ofDays(1);

  private final IntFunction<Location> files;
  private final Duration lease;
  private final String id = UUID.randomUUID().toString();

  /** What the abandoned files before its own hold. Their count is the number of its own. */
  private final List<String> abandoned = new ArrayList<>();

  private @Nullable String watched;
  private long watchedSince;
  private long renewals;

  /** By the wall clock, which also runs while a laptop sleeps. */
  private volatile Instant renewedAt = Instant.now();

  private @Nullable Thread renewer;

  private ExportLock(IntFunction<Location> files, Duration lease) {
    this.files = files;
    this.lease = lease;
  }

  /** Waits for its turn. */
  static ExportLock acquire(ExportDestination destination) throws IOException {
    return acquire(destination::lock, LEASE);
  }

  static ExportLock acquire(IntFunction<Location> files, Duration lease) throws IOException {
    var lock = new ExportLock(files, lease);
    POLLS.call(lock::tryToAcquire);
    lock.keepRenewing();
    return lock;
  }

  private synchronized void keepRenewing() {
    renewer = Threads.poll("export-lock", lease.dividedBy(RENEWALS_IN_A_LEASE), this::renew);
  }

  private ExportLock tryToAcquire() throws IOException {
    while (true) {
      try {
        renewedAt = Instant.now();
        own().create(this::writeTo);
        if (abandoned.isEmpty()
            || contentOf(files.apply(0)).equals(Optional.of(abandoned.get(0)))) {
          return this;
        }
        own().delete(); // The abandoned files have been cleared, and the lock is the first again.
        abandoned.clear();
      } catch (FileAlreadyExistsException taken) {
        String content = contentOf(own()).orElseThrow(() -> Retry.after(taken));
        if (content.startsWith(id)) {
          return this; // The store took the file, and its answer was lost.
        } else if (!isAbandoned(content)) {
          throw Retry.after(taken);
        }
        abandoned.add(content);
        watchedSince = System.nanoTime();
      }
    }
  }

  private boolean isAbandoned(String content) throws IOException {
    if (!content.equals(watched)) {
      if (watched == null) {
        LOG.info("Waiting for another export, which holds {}", own().url());
      }
      watched = content;
      watchedSince = System.nanoTime();
    }
    Instant longAgo = Instant.now().minus(SURELY_ABANDONED);
    return System.nanoTime() - watchedSince > lease.toNanos()
        || own().status().filter(file -> file.modified().isBefore(longAgo)).isPresent();
  }

  /** Whether it was taken over from an export that did not release it. */
  boolean wasAbandoned() {
    return !abandoned.isEmpty();
  }

  /** Throws if this process has stood still for so long that another export has gone ahead. */
  synchronized void checkHeld() throws IOException {
    if (!isHeld()) {
      throw new IOException("Another export to it began meanwhile");
    }
  }

  /** As {@link #checkHeld}, but asks the store only if the lock has not been renewed of late. */
  void checkLease() throws IOException {
    if (Instant.now().isAfter(renewedAt.plus(lease.dividedBy(2)))) {
      checkHeld();
    }
  }

  private boolean isHeld() throws IOException {
    return files.apply(abandoned.size() + 1).status().isEmpty()
        && contentOf(own()).filter(content -> content.startsWith(id)).isPresent();
  }

  private synchronized void renew() {
    try {
      if (renewer != null && renewals++ > 0 && isHeld()) {
        Instant now = Instant.now();
        own().replace(this::writeTo);
        renewedAt = now;
      }
    } catch (IOException | TealrunException e) {
      LOG.debug("Cannot renew an export's lock", e);
    }
  }

  private void writeTo(OutputStream out) throws IOException {
    out.write((id + " " + renewals).getBytes(UTF_8));
  }

  private Location own() {
    return files.apply(abandoned.size());
  }

  private static Optional<String> contentOf(Location file) throws IOException {
    try {
      return Optional.of(new String(file.readAllBytes(), UTF_8));
    } catch (NoSuchFileException released) {
      return Optional.empty();
    }
  }

  /** A file that it cannot delete only makes the next export wait. */
  @Override
  public synchronized void close() {
    requireNonNull(renewer).interrupt();
    renewer = null;
    try {
      if (isHeld()) {
        for (int number = 0; number <= abandoned.size(); number++) {
          files.apply(number).delete();
        }
      }
    } catch (IOException | TealrunException e) {
      LOG.debug("Cannot release an export's lock", e);
    }
  }
}
