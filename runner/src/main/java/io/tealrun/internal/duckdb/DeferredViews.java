package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The views of a {@link Session} that DuckDB has not been told of yet. Making a view takes half as
 * long as a small query, so a plain query gets those that it names in a WITH clause instead.
 */
final class DeferredViews {
  private static final Pattern BEFORE_QUERY = Pattern.compile("(COPY \\()?(?=SELECT |FROM )");

  /** {@code schema} is a full name. SQL calls the view by {@code name} alone, in the same case. */
  record View(String schema, String name, String query) {}

  private final List<View> views = new ArrayList<>();

  void add(View view) {
    views.removeIf(earlier -> earlier.name().equals(view.name()));
    views.add(view);
  }

  /** The SQL with the views that it names; empty if there are none, or it has no place for them. */
  Optional<String> inlinedIn(String sql) {
    List<View> named = namedIn(sql);
    Matcher start = BEFORE_QUERY.matcher(sql);
    if (named.isEmpty() || !start.lookingAt()) {
      return Optional.empty();
    }
    return Optional.of(
        named.stream()
            .map(view -> identifier(view.name()) + " AS NOT MATERIALIZED (" + view.query() + ")")
            .collect(joining(", ", start.group() + "WITH ", " " + sql.substring(start.end()))));
  }

  /** Gives up the views that have to be made before this SQL can run as it is. */
  List<View> takeFor(String sql) {
    List<View> named = namedIn(sql);
    views.removeAll(named);
    return named;
  }

  /** One too many does no harm. */
  private List<View> namedIn(String sql) {
    return views.stream().filter(view -> sql.contains(view.name())).toList();
  }
}
