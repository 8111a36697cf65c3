package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.FileOrigins;
import io.tealrun.internal.files.UsedSpellings;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.TargetTypes;
import io.tealrun.internal.sql.ColumnUses;
import io.tealrun.internal.sql.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the values of files into one write. It tells the readers which columns they are for, and
 * traces a value that does not fit its column back to its file and line.
 */
final class FileValues {
  /** What {@link ExactCast} raises through DuckDB. */
  private static final Pattern MISFIT =
      Pattern.compile(
          "(?s)([^\\n]*?: )Invalid Input Error: (Column (.+?) is (.+?), which cannot hold (.*) exactly\\. .*)");

  private final WriteRequest request;
  private final Session duckdb;
  private final ReadSet reads = new ReadSet("a write");
  private @Nullable QuerySchema query;

  FileValues(WriteRequest request, LakehouseSession session, TargetDefinition target) {
    this.request = request;
    this.duckdb = session.duckdb();
    session.snapshots().reportTo(reads);
    session.expect(() -> targetTypes(target));
  }

  private TargetTypes targetTypes(TargetDefinition target) {
    Map<String, String> types = new HashMap<>();
    List<String> names = List.of();
    if (target.current().isPresent()) {
      DeltaType.Struct schema = target.current().get().schema();
      types.putAll(TableColumns.types(schema));
      // An INSERT matches by position, so it also tells the types of a file without a header.
      List<String> inserted =
          request.rules().map(rules -> rules.columnNames(target.current())).orElse(List.of());
      names = inserted.isEmpty() ? schema.fields().stream().map(Field::name).toList() : inserted;
      List<String> unnamed = TargetTypes.namesWithoutHeader(inserted.size());
      for (int position = 0; position < inserted.size(); position++) {
        types.putIfAbsent(
            unnamed.get(position),
            types.getOrDefault(inserted.get(position).toLowerCase(Locale.ROOT), ""));
      }
    }
    return new TargetTypes(types, target.overwrites(), /* wantsText= */ false, names);
  }

  /** Refuses to make text of a value that a file has spelled in another way. */
  void check(QuerySchema fitted) {
    query = fitted;
    if (reads.fileColumns().isEmpty()) {
      return;
    }
    UsedSpellings.checkWritten(uses(), reads.fileColumns());
    checkSpellings(
        new FileOrigins(duckdb, fitted.query(), reads.fileColumns()),
        fitted.source().members(),
        fitted.definition().schema());
  }

  /** {@code members} are a query's columns, under the names of those that they fill. */
  static void checkSpellings(FileOrigins origins, List<DuckType.Member> members, Struct schema) {
    for (int position = 0; position < members.size(); position++) {
      DuckType.Member member = members.get(position);
      Field column = schema.field(member.name()).orElse(null);
      if (column != null && !VoidColumns.isVoid(column)) {
        origins.checkSpelling(
            position, member.type(), member.name(), DuckType.parse(TableColumns.type(column)));
      }
    }
  }

  /** Whether it has read files, and none of them had a value to take a column's type from. */
  boolean areUntyped() {
    List<FileColumn> columns = reads.fileColumns();
    return columns.stream().anyMatch(FileColumn::isUntyped)
        && columns.stream().allMatch(column -> column.isUntyped() || column.isTypedByOption());
  }

  /** Refuses to create a table whose columns are text only because its files have no rows. */
  void checkTypesAreKnown() {
    if (query == null || !areUntyped()) {
      return;
    }
    var origins = new FileOrigins(duckdb, query.query(), reads.fileColumns());
    ColumnUses uses = uses();
    List<DuckType.Member> members = query.source().members();
    for (int position = 0; position < members.size(); position++) {
      DuckType.Member member = members.get(position);
      if (member.type() instanceof DuckType.Scalar type
          && type.name().matches("VARCHAR|JSON")
          && !uses.castsUnnamedToText()
          && !origins.origins(position).stream().allMatch(file -> uses.castsToText(file.name()))) {
        throw new QueryException(
            "%s: The files have no rows to take the type of column %s from, so the new table would keep it as text. Give the reader the option types or all_varchar = true; for JSON, columns."
                .formatted(request.query().place(), member.name()));
      }
    }
  }

  private ColumnUses uses() {
    return ColumnUses.of(request.query(), List.of(), new DuckParser(duckdb));
  }

  /** The error of a value that does not fit, with where it is and how to make room for it. */
  TealrunException explain(QueryException error) {
    Matcher misfit = MISFIT.matcher(String.valueOf(error.getMessage()));
    if (query == null || !misfit.matches()) {
      return error;
    }
    String name = misfit.group(3);
    Field column = query.definition().schema().field(name).orElse(null);
    DuckType given =
        query.source().members().stream()
            .filter(member -> member.name().equalsIgnoreCase(name))
            .map(DuckType.Member::type)
            .findFirst()
            .orElse(null);
    if (column != null
        && given instanceof DuckType.Scalar type
        && SchemaFit.natural(type, name).equals(column.type())) {
      return error;
    }
    String tableType =
        column == null
            ? misfit.group(4).replace("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE")
            : TableColumns.type(column);
    List<FileColumn> candidates =
        reads.fileColumns().stream()
            .filter(file -> isNamed(file, name) || file.hasSample(misfit.group(5)))
            .toList();
    Optional<FileColumn> source =
        candidates.stream().filter(file -> file.misfit(tableType).isPresent()).findFirst();
    var message = new StringBuilder(misfit.group(1) + misfit.group(2));
    Optional<String> unread =
        candidates.stream().flatMap(file -> file.unreadDate(tableType).stream()).findFirst();
    if (source.isEmpty() && unread.isPresent()) {
      return error.withMessage(message + " " + unread.get(), error);
    }
    source.ifPresent(
        file ->
            message
                .append(' ')
                .append(file.misfit(tableType).orElseThrow())
                .append('.')
                .append(file.readerAdvice(tableType)));
    Optional<String> found =
        source.isPresent() ? Optional.empty() : find(query, name, misfit.group(5));
    found.ifPresent(sentence -> message.append(' ').append(sentence).append('.'));
    if (column == null || !(given instanceof DuckType.Scalar type)) {
      return source.isEmpty() && found.isEmpty()
          ? error
          : error.withMessage(message.toString(), error);
    }
    TableDefinition definition = query.definition();
    Widening.of(column, type, source.map(FileColumn::scale).orElse(0))
        .ifPresent(
            wider ->
                message
                    .append(" To widen the column, run: ")
                    .append(Widening.statement(request.table(), definition, column, wider)));
    return error.withMessage(message.toString(), error);
  }

  /** Says which Parquet file has a value that was meant for this column or field. */
  private Optional<String> find(QuerySchema fitted, String name, String value) {
    var origins = new FileOrigins(duckdb, fitted.query(), reads.fileColumns());
    List<DuckType.Member> members = fitted.source().members();
    try {
      return IntStream.range(0, reads.fileColumns().isEmpty() ? 0 : members.size())
          .filter(
              position ->
                  Names.fold(name + ".").startsWith(Names.fold(members.get(position).name() + ".")))
          .mapToObj(origins::origins)
          .flatMap(List::stream)
          .flatMap(file -> file.find(value, duckdb).stream())
          .findFirst();
    } catch (DuckException mustNotHideTheMisfit) {
      return Optional.empty();
    }
  }

  /** A field may have become a column of its own. */
  private static boolean isNamed(FileColumn file, String name) {
    return ("." + Names.fold(file.name())).endsWith("." + Names.fold(name));
  }
}
