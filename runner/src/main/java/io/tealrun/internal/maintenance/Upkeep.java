package io.tealrun.internal.maintenance;

import static io.tealrun.internal.util.Counts.count;
import static java.util.stream.Collectors.joining;

import io.tealrun.CancelledException;
import io.tealrun.OptimizeResult;
import io.tealrun.TealrunException;
import io.tealrun.VacuumResult;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.sql.UpkeepStatement;
import io.tealrun.internal.util.Failures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** One vacuum or optimize of each table of a pattern. A table's failure does not stop the rest. */
public final class Upkeep {
  private final Maintenance maintenance;
  private final UpkeepStatement clauses;
  private final Consumer<String> report;
  private final List<String> linked = new ArrayList<>();
  private final Map<String, TealrunException> failures = new LinkedHashMap<>();
  private int tables;
  private long filesRemoved;
  private long filesAdded;
  private long bytes;

  /** {@code report} gets a line for each table as it is done. */
  public Upkeep(Maintenance maintenance, UpkeepStatement clauses, Consumer<String> report) {
    this.maintenance = maintenance;
    this.clauses = clauses;
    this.report = report;
  }

  /** Says what was done, or throws with each table that failed. */
  public String run(TablePattern pattern) {
    if (pattern.table().isPresent()) {
      keep(pattern.table().get());
      return summary();
    }
    for (List<String> folder : pattern.folders(maintenance.sessions().lakehouse())) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException("The task was cancelled. Until then " + summary() + ".");
      }
      try {
        keepIfOwn(new TableName(folder.get(0), folder.get(1)));
      } catch (CancelledException e) {
        throw e;
      } catch (RuntimeException e) {
        failures.put(String.join(".", folder), Failures.of(e));
      }
    }
    if (!failures.isEmpty()) {
      String each =
          failures.entrySet().stream()
              .map(failure -> "\n" + failure.getKey() + ": " + failure.getValue().getMessage())
              .collect(joining());
      throw new TealrunException(
          "%s failed. Apart from that, %s.%s"
              .formatted(count(failures.size(), "table"), summary(), each),
          failures.values().iterator().next());
    }
    return summary();
  }

  private void keepIfOwn(TableName name) {
    DeltaTable table = maintenance.sessions().lakehouse().table(name);
    if (TablePattern.isLinked(table)) {
      linked.add(name.toString());
      report.accept("Left out " + name + ", which is a link or a shortcut.");
    } else if (table.exists()) {
      keep(name);
    }
  }

  private void keep(TableName table) {
    if (clauses instanceof UpkeepStatement.Vacuum vacuum) {
      VacuumResult result = maintenance.vacuum(table, vacuum.options());
      filesRemoved += result.files().size();
      bytes += result.bytes();
      if (result.dryRun()) {
        result.files().forEach(file -> report.accept(table + ": " + file));
      }
      report.accept(result.summary());
    } else {
      OptimizeResult result =
          maintenance.optimize(table, ((UpkeepStatement.Optimize) clauses).sortBy());
      filesRemoved += result.filesRemoved();
      filesAdded += result.filesAdded();
      report.accept(result.summary());
    }
    tables++;
  }

  private String summary() {
    String files = count(filesRemoved, "file");
    String done =
        clauses instanceof UpkeepStatement.Vacuum vacuum
            ? String.format(
                Locale.ROOT,
                "it %s %s (%,d bytes) from %s",
                vacuum.options().isDryRun() ? "would delete" : "deleted",
                files,
                bytes,
                count(tables, "table"))
            : "it rewrote %s as %s in %s".formatted(files, filesAdded, count(tables, "table"));
    return linked.isEmpty()
        ? done
        : done + ", and left out links and shortcuts: " + String.join(", ", linked);
  }
}
