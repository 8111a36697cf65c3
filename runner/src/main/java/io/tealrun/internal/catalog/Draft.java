package io.tealrun.internal.catalog;

import io.tealrun.internal.delta.Branch;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.files.PendingFiles;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Overlay;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Interrupts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * All that a run has written and not yet published, as with {@code publish: at_end} or in a dry
 * run. Each table that it writes gets a {@link Branch}. What is to happen to the lakehouse is
 * staged as a list of effects, in the order in which a plain run would have had them, so a
 * publication that stops half-way leaves what a plain run could have left. Threads may share it.
 */
public final class Draft implements AutoCloseable {
  /** Something that publishing does. */
  public interface Effect {
    /** Throws if it can be foreseen to fail. All effects are checked before any is published. */
    default void check() {}

    void publish();

    /** Deletes what was prepared for an effect that will never be published. */
    default void discard() {}
  }

  /** An effect on a table, a view or an export's files, and not only on the record of the run. */
  public interface Write extends Effect {
    /** The stored view that it changes, if it does. */
    default Optional<TableName> view() {
      return Optional.empty();
    }
  }

  /**
   * How far a draft has got. Values that outlive it refer to this, and so keep no more in memory.
   */
  static final class Tally {
    final AtomicInteger staged = new AtomicInteger();
    final AtomicInteger published = new AtomicInteger();
    volatile boolean closed;
  }

  /** An effect, with the position of the step that staged it. */
  public record Staged(int step, Effect effect) {}

  private final Path folder;
  private final boolean dry;
  private final Map<String, Branch> branches = new ConcurrentHashMap<>();
  private final Map<TableName, Branch> named = new ConcurrentHashMap<>();
  private final Deque<Staged> effects = new ConcurrentLinkedDeque<>();
  private final Queue<Staged> upkeep = new ConcurrentLinkedQueue<>();
  private final Set<TableName> views = ConcurrentHashMap.newKeySet();
  private final PendingFiles exports = new PendingFiles();
  private final Tally tally = new Tally();
  private volatile boolean open = true;

  /** Keeps its files in a folder of its own in {@code scratch}. A dry one is never published. */
  public Draft(Path scratch, boolean dry) {
    this.folder = scratch.resolve("draft-" + UUID.randomUUID());
    this.dry = dry;
  }

  public boolean isDry() {
    return dry;
  }

  boolean isOpen() {
    return open;
  }

  /** The branch of the table in that folder, if the run has set out to write it. */
  public Optional<Branch> branchOf(DeltaTable table) {
    return Optional.ofNullable(branches.get(table.location().url()));
  }

  Branch branch(TableName name, DeltaTable trunk) {
    return branches.computeIfAbsent(
        trunk.location().url(),
        url -> {
          var branch = new Branch(trunk, folder.resolve(Digest.of(url)), /* keepsData= */ dry);
          named.put(name, branch);
          return branch;
        });
  }

  /** Notes that the versions which were read will be stored. */
  public void fixVersionsOf(ReadSet reads) {
    reads.directVersions().keySet().stream()
        .map(branches::get)
        .filter(Objects::nonNull)
        .forEach(Branch::fixVersions);
  }

  /** The tables that the run has set out to write. */
  public Map<TableName, Branch> branches() {
    return Map.copyOf(named);
  }

  /** Those of a lakehouse that the run has made. */
  Stream<TableName> created(Optional<String> lakehouse) {
    return named.entrySet().stream()
        .filter(entry -> entry.getKey().lakehouse().equals(lakehouse))
        .filter(entry -> entry.getValue().start().isEmpty() && entry.getValue().table().exists())
        .map(Map.Entry::getKey);
  }

  /** A folder as the run sees it, with the files that it has written there. */
  Overlay over(Location location) {
    return new Overlay(location, folder.resolve(Digest.of(location.url())));
  }

  /** The stored views that the run has changed. */
  public Set<TableName> views() {
    return Set.copyOf(views);
  }

  public PendingFiles exports() {
    return exports;
  }

  /** A new local folder, which ends with the draft. */
  public Path newFolder() throws IOException {
    return Files.createDirectories(folder.resolve(UUID.randomUUID().toString()));
  }

  Tally tally() {
    return tally;
  }

  /** Whether that version of a table is one that only the run sees. */
  boolean holds(TableSnapshot snapshot) {
    return branchOf(snapshot.table())
        .filter(branch -> branch.publishedAs(snapshot.version()).isEmpty())
        .isPresent();
  }

  public synchronized void stage(int step, Effect effect) {
    effects.add(new Staged(step, effect));
    if (effect instanceof Write write) {
      tally.staged.incrementAndGet();
      write.view().ifPresent(views::add);
    }
  }

  /** Publishes the first effect. It stays first if that fails. */
  public void publishNext() {
    Effect next = effects.element().effect();
    next.publish();
    effects.remove();
    if (next instanceof Write) {
      tally.published.incrementAndGet();
    }
  }

  /** Keeps work that changes no row, and may take long, until all else has been published. */
  public void stageUpkeep(int step, Effect effect) {
    upkeep.add(new Staged(step, effect));
  }

  public boolean hasUpkeepOf(int step) {
    return upkeep.stream().anyMatch(staged -> staged.step() == step);
  }

  /** The effects that are still to be published, in order. */
  public Deque<Staged> effects() {
    return effects;
  }

  /** Has the run see the lakehouse itself from now on, and gives the upkeep that has waited. */
  public List<Staged> end() {
    open = false;
    return List.copyOf(upkeep);
  }

  /** Discards all that has not been published. */
  @Override
  public void close() {
    open = false;
    tally.closed = true;
    Interrupts.runCleared(
        () -> {
          effects.descendingIterator().forEachRemaining(staged -> staged.effect().discard());
          try {
            LocalLocation.deleteTree(folder);
          } catch (IOException e) {
            LoggerFactory.getLogger(Draft.class).warn("Cannot delete {}", folder, e);
          }
        });
  }
}
