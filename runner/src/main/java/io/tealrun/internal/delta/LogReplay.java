package io.tealrun.internal.delta;

import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Reconciles a checkpoint and the commits after it into the state of one version, as the protocol's
 * "Action Reconciliation" describes. Both a snapshot's files and its checkpoint come from here.
 *
 * <p>The log is read backwards, so the first action about anything is the one that counts. Memory
 * grows with the keys of the commits, and not with the checkpoint, which is streamed.
 *
 * @param checkpoint the names of its parts; none if the commits start at version 0
 * @param commits their names, oldest first
 * @param ignored actions that the checkpoint should not have held
 */
record LogReplay(
    CachedLog log, List<String> checkpoint, List<String> commits, Predicate<Action> ignored) {
  static LogReplay of(TableSnapshot snapshot) {
    LogSegment segment = snapshot.kernel().getLogSegment();
    return new LogReplay(
        snapshot.table().cachedLog(),
        names(segment.getCheckpoints()),
        names(segment.getDeltas()),
        action -> false);
  }

  private static List<String> names(List<FileStatus> files) {
    return files.stream()
        .map(FileStatus::getPath)
        .map(path -> path.substring(path.lastIndexOf('/') + 1))
        .toList();
  }

  /** Visits the actions of these types that no later one has superseded. */
  void forEach(Set<Action.Type> types, LogFile.Visitor visitor) throws IOException {
    Set<Object> settled = new HashSet<>();
    Set<Action.Type> inCommits = with(types, Action.Type.REMOVE);
    for (int i = commits.size() - 1; i >= 0; i--) {
      log.file(commits.get(i))
          .read(
              inCommits,
              action -> {
                if (settled.add(action.key()) && types.contains(action.type())) {
                  visitor.visit(action);
                }
              });
    }
    Deque<String> parts = new ArrayDeque<>(checkpoint);
    while (!parts.isEmpty()) {
      log.file(parts.remove())
          .read(
              with(types, Action.Type.SIDECAR),
              action -> {
                if (action.type() == Action.Type.SIDECAR) {
                  parts.add(LogFile.SIDECARS + "/" + LogFile.sidecarName(action));
                } else if (!settled.contains(action.key()) && !ignored.test(action)) {
                  visitor.visit(action);
                }
              });
    }
  }

  private static Set<Action.Type> with(Set<Action.Type> types, Action.Type another) {
    Set<Action.Type> all = EnumSet.of(another);
    all.addAll(types);
    return all;
  }
}
