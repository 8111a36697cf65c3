package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.duckdb.DuckType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Checks the values inside CSV fields that are read as lists, structs or maps. DuckDB takes each
 * field apart into texts, so that they are the very ones which it would convert.
 */
final class NestedTexts {
  private static final int MISREAD_DATES = Spelling.OTHER_DATES & ~Spelling.YEAR_FIRST.bit;

  private final FileRead read;
  private final boolean ignoresErrors;
  private final ReadPlan plan;
  private final Map<String, InputFile> byPath = new HashMap<>();

  NestedTexts(FileRead read, boolean ignoresErrors, ReadPlan plan) {
    this.read = read;
    this.ignoresErrors = ignoresErrors;
    this.plan = plan;
  }

  /** Fails if a column's type would round or cut any value inside it. */
  void check() {
    for (FileColumn column : plan.columns()) {
      DuckType type = DuckType.parse(column.type());
      if (!(type instanceof DuckType.Scalar) && !column.profile().isEmpty()) {
        plan.files().forEach(file -> byPath.put(file.path().toString(), file));
        check(
            column.name(),
            type,
            "SELECT tealrun__file, TRY_CAST(%s AS %s) AS v FROM %s"
                .formatted(identifier(column.name()), ofTexts(type), reader()));
      }
    }
  }

  /** {@code rows} is a query whose column {@code v} has the type's shape, with texts inside. */
  private void check(String path, DuckType type, String rows) {
    if (type instanceof DuckType.ListOf list) {
      check(path, list.element(), select("unnest(v)", rows));
    } else if (type instanceof DuckType.MapOf map) {
      check(path, map.key(), select("unnest(map_keys(v))", rows));
      check(path, map.value(), select("unnest(map_values(v))", rows));
    } else if (type instanceof DuckType.Struct struct) {
      for (DuckType.Member member : struct.members()) {
        String field = "struct_extract(v, " + string(member.name()) + ")";
        check(path + "." + member.name(), member.type(), select(field, rows));
      }
    } else {
      checkScalars(path, ((DuckType.Scalar) type).sql(), rows);
    }
  }

  private static String select(String value, String rows) {
    return "SELECT tealrun__file, " + value + " AS v FROM (" + rows + ")";
  }

  private void checkScalars(String path, String type, String rows) {
    boolean timed = ColumnTypes.isDated(type) || type.equals("TIME");
    if (!timed && !ColumnTypes.isNumeric(type)) {
      return;
    }
    var values = new ColumnProfile();
    // What prints back is unchanged, and what does not convert is for DuckDB to refuse.
    read.session()
        .list(
            "SELECT min(tealrun__file), v FROM (%s) WHERE TRY_CAST(v AS %s)::VARCHAR <> v GROUP BY v"
                .formatted(rows, type),
            row -> {
              values.add(requireNonNull(byPath.get(row.getString(1))), 0, row.getString(2));
              return values;
            });
    Sample changed =
        ColumnTypes.changedBy(values, type)
            .or(() -> ColumnTypes.roundedBy(values, type))
            .or(() -> values.first(MISREAD_DATES))
            .or(() -> timed ? CsvColumn.unreadable(values, type, read.session()) : Optional.empty())
            .orElse(null);
    if (changed != null) {
      throw changed.error(
          path,
          ", which %s cannot hold as it is. Give the reader another type in types, or read it as VARCHAR and convert it in the query."
              .formatted(type));
    }
  }

  private static String ofTexts(DuckType type) {
    if (type instanceof DuckType.ListOf list) {
      return ofTexts(list.element()) + "[]";
    } else if (type instanceof DuckType.MapOf map) {
      return "MAP(" + ofTexts(map.key()) + ", " + ofTexts(map.value()) + ")";
    } else if (type instanceof DuckType.Struct struct) {
      return struct.members().stream()
          .map(member -> identifier(member.name()) + " " + ofTexts(member.type()))
          .collect(joining(", ", "STRUCT(", ")"));
    }
    return ColumnTypes.TEXT;
  }

  /** The plan's call, with every column as text. */
  private String reader() {
    Map<String, String> options = new TreeMap<>(plan.options());
    options.put(
        "columns",
        FileColumn.option(
            plan.columns().stream()
                .map(column -> new FileColumn(column.name(), ColumnTypes.TEXT, column.profile()))
                .toList()));
    options.put("ignore_errors", String.valueOf(ignoresErrors));
    for (String limit : List.of("max_line_size", "maximum_line_size", "buffer_size")) {
      read.options().text(limit).ifPresent(bytes -> options.put(limit, string(bytes)));
    }
    return options.entrySet().stream()
        .map(option -> ", " + option.getKey() + " = " + option.getValue())
        .collect(
            joining(
                "",
                "read_csv(" + InputFile.listOf(plan.files()),
                ", hive_partitioning = false, filename = 'tealrun__file')"));
  }
}
