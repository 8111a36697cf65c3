package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The dropped tables of one schema. Each is a whole table folder, named {@code <time>-<random>-<its
 * former name>}, and no name is ever used twice.
 */
public final class DroppedTables {
  private static final Pattern NAME = Pattern.compile("(\\d{8}T\\d{6}\\.\\d{3}Z)-[0-9a-f]{8}-(.+)");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** {@code spelling} is the name that its folder had. */
  public record Dropped(String spelling, Instant time, DeltaTable table) {}

  private final TableName member;
  private final Location folder;

  /** {@code member} is any name in the schema. */
  DroppedTables(Location dropped, TableName member) {
    this.member = member;
    this.folder = dropped.resolve(member.schema());
  }

  /** The table that was last dropped under that name. */
  public Optional<Dropped> latest(TableName name) {
    return named(name).stream().filter(dropped -> dropped.table().exists()).findFirst();
  }

  /** Where a table is to go, so that it is the latest whatever this machine's clock says. */
  public DeltaTable placeFor(TableName name, DeltaTable table) {
    Instant now = Instant.now();
    Instant time =
        named(name).stream()
            .findFirst()
            .map(last -> last.time().plusMillis(1))
            .filter(now::isBefore)
            .orElse(now);
    String random = UUID.randomUUID().toString().substring(0, 8);
    return new DeltaTable(
        table.name(),
        folder.resolve(TIME.format(time) + "-" + random + "-" + table.location().name()));
  }

  /** A plain query that answers {@code SHOW TABLES DROPPED}. */
  String query() {
    List<String> rows = new ArrayList<>();
    for (Dropped dropped : all()) {
      if (dropped.table().exists()) {
        rows.add(
            "(%s, %s, %s)"
                .formatted(
                    string(dropped.spelling()),
                    string(dropped.time().toString()),
                    string(dropped.table().location().url())));
      }
    }
    return "FROM (SELECT name::VARCHAR AS name, dropped_at::TIMESTAMPTZ AS dropped_at, folder::VARCHAR AS folder FROM (VALUES %s) dropped(name, dropped_at, folder) WHERE name IS NOT NULL) ORDER BY dropped_at DESC, folder DESC"
        .formatted(rows.isEmpty() ? "(NULL, NULL, NULL)" : String.join(", ", rows));
  }

  /** Those that were dropped under a name, newest first. */
  public List<Dropped> named(TableName name) {
    return all().stream()
        .filter(dropped -> dropped.spelling().toLowerCase(Locale.ROOT).equals(name.table()))
        .toList();
  }

  /** Newest first. Of two drops at once, one may have moved a folder that holds no table. */
  private List<Dropped> all() {
    List<Dropped> found = new ArrayList<>();
    try {
      for (Location.Entry entry : folder.list()) {
        Matcher parts = NAME.matcher(entry.location().name());
        if (entry.isFolder() && parts.matches() && TableName.isFit(parts.group(2))) {
          var name = new TableName(member.lakehouse(), member.schema(), parts.group(2));
          found.add(
              new Dropped(
                  parts.group(2),
                  Instant.from(TIME.parse(parts.group(1))),
                  new DeltaTable(name.toString(), entry.location())));
        }
      }
    } catch (IOException e) {
      throw Failures.ofIo("Cannot list " + folder.url() + ": " + e, e);
    }
    found.sort(
        Comparator.comparing((Dropped dropped) -> dropped.table().location().name()).reversed());
    return found;
  }
}
