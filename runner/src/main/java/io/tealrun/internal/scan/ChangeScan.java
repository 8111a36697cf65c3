package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.delta.ChangeFeed.Part;
import io.tealrun.internal.delta.ChangeFeed.Role;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Writes the query of a {@link ChangeFeed}'s rows. Files that are read alike share one scan,
 * whichever their commits, so the query does not grow with the range.
 */
public final class ChangeScan {
  /** Starts the name of a feed's view, which is made only once DuckDB has missed it. */
  public static final String VIEW_PREFIX = "tealrun__feed_";

  private static final String COMMIT = "_commit_version, _commit_timestamp";

  private record Group(Role role, TableDefinition definition) {}

  private final TableViews views;
  private final ChangeFeed feed;
  private final List<Field> fields;
  private final String columns;

  private ChangeScan(TableViews views, ChangeFeed feed) {
    this.views = views;
    this.feed = feed;
    this.fields = feed.definition().schema().fields();
    this.columns = fields.stream().map(field -> identifier(field.name())).collect(joining(", "));
  }

  /** The query reads views that this adds. The session then depends on every row of the table. */
  public static String query(TableViews views, ChangeFeed feed) {
    views.dependOnAllRows(feed.table());
    return feed.parts().isEmpty()
        ? feed.definition().withHidden(ChangeFeed.COLUMNS).emptyQuery()
        : new ChangeScan(views, feed).query();
  }

  private String query() {
    Map<Group, List<Part>> groups = new LinkedHashMap<>();
    for (Part part : feed.parts()) {
      groups
          .computeIfAbsent(new Group(part.role(), part.definition()), unused -> new ArrayList<>())
          .add(part);
    }
    List<String> changes = new ArrayList<>();
    List<String> rewritten = new ArrayList<>();
    groups.forEach(
        (group, parts) ->
            (group.role == Role.REPLACING || group.role == Role.REPLACED ? rewritten : changes)
                .add(select(group, parts)));
    if (!rewritten.isEmpty()) {
      changes.add(difference(String.join(" UNION ALL ", rewritten)));
    }
    return String.join(" UNION ALL ", changes);
  }

  private String select(Group group, List<Part> parts) {
    String type =
        switch (group.role) {
          case CHANGES -> "_change_type";
          case INSERTED -> "'insert' AS _change_type";
          case DELETED -> "'delete' AS _change_type";
          case REPLACING -> "1 AS tealrun__gain";
          case REPLACED -> "-1 AS tealrun__gain";
        };
    var scan =
        new TableScan(
            feed.table().name() + ", " + group.role.name().toLowerCase(Locale.ROOT),
            feed.table(),
            group.role == Role.CHANGES
                ? group.definition.withHidden(List.of(Change.CHANGE_TYPE))
                : group.definition,
            parts.stream().map(Part::file).toList(),
            TableScan.Kind.FILES,
            /* hasPositions= */ true);
    return "SELECT %s, %s, %s AS _commit_version, make_timestamptz(1000 * %s) AS _commit_timestamp FROM %s"
        .formatted(
            columns,
            type,
            TableScan.byFile(parts.stream().map(Part::version).toList()),
            TableScan.byFile(parts.stream().map(part -> part.time().toEpochMilli()).toList()),
            views.own().add(scan));
  }

  /** Each distinct row of a commit, as many times as the table gained or lost it. */
  private String difference(String rows) {
    return """
        SELECT %1$s, if(tealrun__net > 0, 'insert', 'delete') AS _change_type, %2$s FROM (
          SELECT *, unnest(range(abs(tealrun__net))) AS tealrun__copy FROM (
            SELECT %3$s, %2$s, sum(tealrun__gain)::BIGINT AS tealrun__net
            FROM (SELECT %4$s, %2$s, tealrun__gain FROM (%5$s)) GROUP BY %3$s, %2$s)
          WHERE tealrun__net <> 0)"""
        .formatted(eachColumn(ExactKey::value), COMMIT, columns, eachColumn(ExactKey::of), rows);
  }

  private String eachColumn(BiFunction<String, DeltaType, String> expression) {
    return fields.stream()
        .map(
            field ->
                expression.apply(identifier(field.name()), field.type())
                    + " AS "
                    + identifier(field.name()))
        .collect(joining(", "));
  }

  /** The view of a feed that DuckDB has missed, if that is the error. */
  public static Optional<String> missingView(DuckException error) {
    return error.missingTable().filter(name -> name.startsWith(VIEW_PREFIX));
  }
}
