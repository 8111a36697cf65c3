package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.ChangedRows;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.NetChange;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Counts the rows that a {@link NetChange} adds, changes and removes. Rows are compared in the
 * later columns, by their {@link ExactKey}s. A column whose new type could not hold its old values
 * is compared as text.
 */
public final class RowDifference {
  private static final int EXAMPLES_OF_A_KIND = 3;
  private static final String NET = "tealrun__net";
  private static final String KEYS = "tealrun__keys";

  /** The counts, and a few of the rows, each after a {@code +} or {@code -}. */
  public record Found(ChangedRows counts, KeptRows examples) {}

  /** Where it runs its queries. */
  public interface Reader {
    String view(TableScan scan);

    /** Runs a query of such views, after {@code prefix}. */
    KeptRows run(String prefix, String query);
  }

  /** A column as it is compared, with the SQL for its earlier and later values. */
  private record Compared(String name, String alias, DeltaType type, String before, String after) {}

  private final NetChange change;
  private final Session session;
  private final Reader reader;
  private final List<Compared> columns = new ArrayList<>();

  public RowDifference(NetChange change, Session session, Reader reader) {
    this.change = change;
    this.session = session;
    this.reader = reader;
    change.after().definition().schema().fields().forEach(field -> columns.add(compared(field)));
  }

  private Compared compared(Field field) {
    String alias = "c" + columns.size();
    String value = identifier(field.name());
    if (change.fits()) {
      return new Compared(field.name(), alias, field.type(), value, value);
    }
    Optional<Field> source = change.sourceOf(field);
    String old =
        source.map(found -> identifier(found.name())).orElse("(NULL::" + field.type().sql() + ")");
    return source.filter(found -> !found.type().sql().equals(field.type().sql())).isPresent()
        ? new Compared(
            field.name(), alias, DeltaType.Primitive.STRING, old + "::VARCHAR", value + "::VARCHAR")
        : new Compared(field.name(), alias, field.type(), old, value);
  }

  /** {@code key} pairs old rows with new ones. Without one, the commits tell how many are pairs. */
  public Found find(List<String> key) {
    if (change.lost().isEmpty() && change.gained().isEmpty()) {
      return new Found(ChangedRows.NONE, KeptRows.NONE);
    }
    String gained = view(change.after().definition(), change.gained());
    String lost = view(change.fits() ? change.earlier() : change.before(), change.lost());
    if (change.lost().isEmpty()) {
      return new Found(new ChangedRows(count(gained), 0, 0), firstRows("+", gained));
    } else if (change.gained().isEmpty()) {
      return new Found(new ChangedRows(0, 0, count(lost)), firstRows("-", lost));
    }
    reader.run(
        "CREATE TEMP TABLE " + NET + " AS ",
        "SELECT %1$s, sum(gain)::BIGINT AS net FROM (SELECT %2$s, 1 AS gain FROM %3$s UNION ALL SELECT %4$s, -1 FROM %5$s) GROUP BY %1$s HAVING sum(gain) <> 0"
            .formatted(
                each(columns, Compared::alias),
                each(
                    columns,
                    column -> ExactKey.of(column.after, column.type) + " AS " + column.alias),
                gained,
                each(columns, column -> ExactKey.of(column.before, column.type)),
                lost));
    List<Compared> pairing =
        key.isEmpty()
            ? columns
            : columns.stream().filter(column -> key.contains(column.name)).toList();
    // Where all columns are the key, each row of the net difference is a group already.
    session.execute(
        (key.isEmpty()
                ? "CREATE TEMP VIEW %1$s AS SELECT %2$s, greatest(net, 0) AS gained, greatest(-net, 0) AS lost FROM %3$s"
                : "CREATE TEMP TABLE %1$s AS SELECT %2$s, sum(greatest(net, 0)) AS gained, sum(greatest(-net, 0)) AS lost FROM %3$s GROUP BY %2$s")
            .formatted(KEYS, each(pairing, Compared::alias), NET));
    return new Found(counts(key.isEmpty() ? change.rowsUpdated() : 0), examples(pairing));
  }

  private ChangedRows counts(long saidToBeUpdated) {
    return session
        .list(
            "SELECT sum(gained)::BIGINT, sum(lost)::BIGINT, sum(least(gained, lost))::BIGINT FROM "
                + KEYS,
            row -> {
              long gained = row.getLong(1);
              long lost = row.getLong(2);
              long changed = Math.min(row.getLong(3) + saidToBeUpdated, Math.min(gained, lost));
              return new ChangedRows(gained - changed, changed, lost - changed);
            })
        .get(0);
  }

  private KeptRows examples(List<Compared> pairing) {
    String order = each(pairing, column -> column.alias + " ASC NULLS LAST");
    String chosen =
        Stream.of("gained > 0 AND lost > 0", "lost = 0", "gained = 0")
            .map(
                kind ->
                    "(FROM %s WHERE %s ORDER BY %s LIMIT %s)"
                        .formatted(KEYS, kind, order, EXAMPLES_OF_A_KIND))
            .collect(joining(" UNION ALL "));
    String same =
        pairing.stream()
            .map(column -> "whole.%1$s IS NOT DISTINCT FROM chosen.%1$s".formatted(column.alias))
            .collect(joining(" AND "));
    return session.keep(
        "SELECT if(whole.net > 0, '+', '-') AS \"±\", %s FROM %s AS whole SEMI JOIN (%s) AS chosen ON %s ORDER BY %s, whole.net ASC LIMIT %s"
            .formatted(
                each(
                    columns,
                    column ->
                        ExactKey.value("whole." + column.alias, column.type)
                            + " AS "
                            + identifier(column.name)),
                NET,
                chosen,
                same,
                each(pairing, column -> "whole." + column.alias + " ASC NULLS LAST"),
                4 * EXAMPLES_OF_A_KIND));
  }

  private String view(TableDefinition definition, List<DataFile> files) {
    DeltaTable table = change.after().table();
    return reader.view(
        new TableScan(table.name(), table, definition, files).as(TableScan.Kind.FILES));
  }

  private long count(String view) {
    return ((Number)
            requireNonNull(reader.run("", "SELECT count(*) FROM " + view).rows().get(0).get(0)))
        .longValue();
  }

  private KeptRows firstRows(String sign, String view) {
    return reader.run(
        "", "SELECT '%s' AS \"±\", * FROM %s LIMIT %s".formatted(sign, view, EXAMPLES_OF_A_KIND));
  }

  private static String each(List<Compared> columns, Function<Compared, String> sql) {
    return columns.stream().map(sql).collect(joining(", "));
  }
}
