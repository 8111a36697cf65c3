package io.tealrun.internal.run;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Digest;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A variable or temporary table that reading the same table versions would not bring back, because
 * it comes from files, a source, the clock or random numbers. A run records a digest of it, so that
 * a resumed run can tell whether its remaining steps get what the earlier ones did.
 *
 * @param users the positions of the later steps that may use it
 */
record SessionValues(Step.Holder holder, BitSet users) {
  /** Empty unless the step leaves such values, and more than one step may use them. */
  static Optional<SessionValues> leftBy(int position, ResolvedPipeline pipeline) {
    Optional<Step.Holder> holder = pipeline.steps().get(position).holder();
    TaskLineage lineage = pipeline.lineages().get(position);
    if (holder.isEmpty() || (lineage.unrepeatable().isEmpty() && lineage.files().isEmpty())) {
      return Optional.empty();
    }
    Set<String> names = new HashSet<>(Set.of(holder.get().name().toLowerCase(Locale.ROOT)));
    var users = new BitSet();
    for (int later = position + 1; later < pipeline.steps().size(); later++) {
      Step step = pipeline.steps().get(later);
      if (step.preparesSession() && mentions(step, names)) {
        step.statements().forEach(statement -> names.add(statement.parsed().targetName()));
        names.remove("");
      } else if (!step.preparesSession() && (step.runsCode() || mentions(step, names))) {
        users.set(later);
      }
    }
    return users.cardinality() > 1
        ? Optional.of(new SessionValues(holder.get(), users))
        : Optional.empty();
  }

  private static boolean mentions(Step step, Set<String> names) {
    return step.statements().stream()
        .flatMap(statement -> statement.tokens().stream())
        .map(token -> token.text().replaceAll("^[$'\"]|['\"]$", "").toLowerCase(Locale.ROOT))
        .anyMatch(names::contains);
  }

  /** The same for the same rows in any order. */
  String digest(Sessions sessions) {
    String query =
        "SELECT count(*) || ' ' || coalesce(sum(hash(tealrun_row)), 0) FROM (%s) tealrun_row"
            .formatted(holder.query());
    try (LakehouseSession session = sessions.open(Optional.empty())) {
      return Digest.of(
          session.query(new Statement(holder.name(), 1, query), session.duckdb()::strings).get(0));
    }
  }

  /** Whether some steps have used the earlier values, and others have yet to use them. */
  boolean isSplitBy(BitSet done) {
    return users.intersects(done) && users.stream().anyMatch(user -> !done.get(user));
  }
}
