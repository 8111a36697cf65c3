package io.tealrun.internal.catalog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.TextComparisons.Unpadded;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps a session's statements from comparing Spark's CHAR(n) and collated columns otherwise than
 * Spark does. It pads the literals that Spark would pad, and refuses any other comparison that
 * could differ. A statement that reads no such table costs nothing.
 */
final class SparkText {
  /**
   * A CHAR(n) or collated column, of the table that statements reach by the word {@code calledAs}.
   */
  private record Column(String calledAs, String table, Field field) {}

  private final Session session;
  private final DuckParser parser;
  private final TableViews views;
  private final Catalog names;
  private final TypedPlans plans;
  private final Set<Column> columns = new LinkedHashSet<>();

  /** The statements that have made the session's views and macros. */
  private final Set<Statement> definitions = new LinkedHashSet<>();

  SparkText(Session session, TableViews views, Catalog names) {
    this.session = session;
    this.parser = new DuckParser(session);
    this.views = views;
    this.names = names;
    this.plans = new TypedPlans(session);
  }

  /** Notes the view that shows a table to users' SQL, given the SQL of its name. */
  void noteTable(String view, TableScan scan) {
    noteRows(
        view,
        () -> TypedPlans.schemaAndName(view).get(1),
        scan.table().name(),
        scan.definition().schema().fields());
  }

  /**
   * As {@link #noteTable}, for any rows of a table that SQL gets by a word, such as a function's
   * name.
   */
  void noteRows(String view, Supplier<String> calledAs, String table, List<Field> fields) {
    plans.add(view, fields, MarkedText::valueOf);
    fields.stream()
        .filter(MarkedText::isIn)
        .forEach(field -> columns.add(new Column(calledAs.get(), table, field)));
  }

  /** Notes a view for tealrun's own SQL, which compares bytes on purpose, and gives it back. */
  String noteOwn(String view, TableScan scan) {
    List<Field> fields = new ArrayList<>(scan.definition().schema().fields());
    if (scan.hasPositions()) {
      fields.add(Field.of(TableScan.FILE_NUMBER, Primitive.LONG));
      fields.add(Field.of(TableScan.ROW_POSITION, Primitive.LONG));
    }
    plans.add(view, fields, field -> "NULL::" + field.type().sql());
    return view;
  }

  /** Whether a query may get such a column from SQL that it computes, where it cannot be traced. */
  boolean mayBeHiddenIn(Statement query) {
    return !columns.isEmpty()
        && Stream.concat(Stream.of(query), definitionsBehind(query).stream())
            .map(statement -> statement.references(parser))
            .anyMatch(
                references ->
                    references.calls().contains("query")
                        || references.tableFunctions().contains("query_table"));
  }

  /** The statement, whose names are bound, with its literals padded. */
  Statement fit(Statement statement) {
    ParsedStatement parsed = statement.parsed();
    if (parsed instanceof CreateView || parsed instanceof ParsedStatement.CreateMacro) {
      definitions.remove(statement); // The latest comes last.
      definitions.add(statement);
    }
    Statement query = columns.isEmpty() ? null : queryIn(statement).orElse(null);
    if (query == null) {
      return statement;
    }
    List<Statement> used = definitionsBehind(query);
    Set<String> words = wordsOf(Stream.concat(Stream.of(query), used.stream()));
    boolean mayReadAny =
        query.references(parser).mayReadUnnamedTables()
            || words.contains("query")
            || words.contains("query_table");
    List<Column> read =
        columns.stream()
            .filter(column -> mayReadAny || words.contains(lowerCase(column.calledAs())))
            .toList();
    if (read.isEmpty()) {
      return statement;
    }
    views.prepareColumns();
    SyntaxTree plan =
        query.references(parser).has(Effect.Kind.DYNAMIC_PIVOT)
            ? null
            : plans.plan(query, currentViews(used)).orElse(null);
    if (plan == null) {
      checkUnplanned(query, read, words);
      return statement;
    }
    var comparisons = new TextComparisons(plan);
    comparisons.collated().ifPresent(part -> refuseCollated(query, part, read));
    List<Unpadded> unpadded = comparisons.unpadded();
    return unpadded.isEmpty() ? statement : pad(statement, query, plan, unpadded, read);
  }

  private Statement pad(
      Statement statement,
      Statement query,
      SyntaxTree plan,
      List<Unpadded> unpadded,
      List<Column> read) {
    Map<Integer, BoundedString> types = new HashMap<>();
    for (Unpadded comparison : unpadded) {
      int start = plan.startOf(comparison.operand());
      if (start >= 0 && comparison.isOfColumn()) {
        types.put(start + query.offsetIn(statement), comparison.type());
      }
    }
    Statement padded =
        statement
            .syntaxTree(parser)
            .map(tree -> new CharLiterals(tree, types).padIn(statement))
            .orElse(statement);
    if (padded.equals(statement) || mergesFromCopy(query, read)) {
      throw cannotPad(query, unpadded.get(0), read);
    }
    // A position in a view or a macro may have passed for one in the statement, and is still there.
    return fit(padded);
  }

  /**
   * A MERGE compares a copy of its source, and pads literals for that only if it can find the table
   * by its name.
   */
  private boolean mergesFromCopy(Statement query, List<Column> read) {
    Set<String> words = query.words();
    Set<String> inMacros =
        wordsOf(
            definitionsBehind(query).stream()
                .filter(made -> made.parsed() instanceof ParsedStatement.CreateMacro)
                .flatMap(macro -> definitionsBehind(macro).stream()));
    return query.parsed() instanceof ParsedStatement.Merge
        && read.stream()
            .map(Column::calledAs)
            .anyMatch(
                word ->
                    word.equals("delta_scan")
                        || !words.contains(Names.fold(word))
                        || inMacros.contains(lowerCase(word)));
  }

  /** A macro is judged where it is called. */
  private static Optional<Statement> queryIn(Statement statement) {
    ParsedStatement parsed = statement.parsed().unexplained();
    if (parsed instanceof ParsedStatement.Insert || RowStatement.isOne(parsed)) {
      return Optional.of(parsed.statement());
    } else if (parsed instanceof ParsedStatement.CopyTo copy) {
      return Optional.of(copy.rows());
    }
    return parsed instanceof ParsedStatement.CreateMacro ? Optional.empty() : parsed.query();
  }

  /** The views and macros that a statement may use, in the order in which they were made. */
  private List<Statement> definitionsBehind(Statement query) {
    Set<Statement> reached = new HashSet<>();
    for (List<Statement> next = List.of(query); !next.isEmpty(); ) {
      Set<String> words = wordsOf(next.stream());
      next =
          definitions.stream()
              .filter(
                  made ->
                      words.contains(lowerCase(made.parsed().targetName())) && reached.add(made))
              .toList();
    }
    return definitions.stream().filter(reached::contains).toList();
  }

  private static Set<String> wordsOf(Stream<Statement> statements) {
    return statements
        .flatMap(statement -> statement.words().stream())
        .map(SparkText::lowerCase)
        .collect(toSet());
  }

  /** Those of some definitions that have made a view, which is neither dropped nor replaced. */
  private Collection<CreateView> currentViews(List<Statement> made) {
    Map<String, CreateView> latest = new LinkedHashMap<>();
    for (Statement statement : made) {
      if (statement.parsed() instanceof CreateView view
          && view.target().size() == 1
          && names.find(CatalogEntry.View.class, view.targetName()).isPresent()) {
        latest.put(Names.fold(view.targetName()), view);
      }
    }
    return latest.values();
  }

  /**
   * Without a plan, only a query that names none of the CHAR(n) columns, and reads no collated one,
   * is safe.
   */
  private void checkUnplanned(Statement query, List<Column> read, Set<String> words) {
    if (!query.references(parser).has(Effect.Kind.DYNAMIC_PIVOT)) {
      // Throws if it has no plan because it is wrong, or lacks something yet.
      session.execute("EXPLAIN " + query.text());
    }
    for (Column column : read) {
      if (column.field().anyCollation().isPresent()
          || words.contains(lowerCase(column.field().name()))) {
        throw new QueryException(
            "%s: tealrun cannot tell whether the statement compares %s as Spark does. Write any COLLATE straight after the column, list a PIVOT's values with IN, and read files outside macros."
                .formatted(query.place(), label(column)));
      }
    }
  }

  /**
   * The columns of a kind that a part of a plan names; all of that kind if the query has renamed
   * them.
   */
  private static List<Column> namedIn(JsonNode part, List<Column> read, Predicate<Field> kind) {
    List<String> names = part.findValuesAsText("alias");
    List<Column> all = read.stream().filter(column -> kind.test(column.field())).toList();
    List<Column> named =
        all.stream()
            .filter(column -> names.stream().anyMatch(column.field().name()::equalsIgnoreCase))
            .toList();
    return named.isEmpty() ? all : named;
  }

  private static void refuseCollated(Statement query, JsonNode part, List<Column> read) {
    List<Column> suspects = namedIn(part, read, field -> field.anyCollation().isPresent());
    if (suspects.isEmpty()) {
      return; // The collation is the query's own.
    }
    throw new QueryException(
        "%s: The statement names %s where it compares, groups, sorts or searches text, which tealrun does by its bytes. Say how to compare it, with COLLATE NOCASE or COLLATE \"binary\" after the column. GROUP BY ALL ignores that, so list the keys."
            .formatted(query.place(), labels(suspects)));
  }

  private static QueryException cannotPad(Statement query, Unpadded unpadded, List<Column> read) {
    BoundedString type = unpadded.type();
    List<Column> suspects =
        namedIn(
            unpadded.comparison(), read, field -> MarkedText.charsIn(field).anyMatch(type::equals));
    return new QueryException(
        "%s: The statement compares %s with text that may not have %s characters. tealrun cannot pad it here. Put rtrim(…) around both sides."
            .formatted(query.place(), labels(suspects), type.length()));
  }

  private static String labels(List<Column> suspects) {
    return suspects.stream().map(SparkText::label).distinct().collect(joining(" or "));
  }

  private static String label(Column column) {
    Field field = column.field();
    return "%2$s (%3$s, in %1$s)"
        .formatted(
            column.table(),
            field.name(),
            field
                .anyCollation()
                .map(name -> "collation " + name)
                .orElseGet(() -> MarkedText.charsIn(field).findFirst().orElseThrow().spelling()));
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
