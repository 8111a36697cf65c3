package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.string;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.formats.JsonShape.Kind;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The one table that the JSON files of a call make up, with their keys matched by name. */
final class JsonTable {
  /** So that the shapes of only so many files, or parts of one, are in memory at once. */
  static final int SCANS_AT_ONCE = 32;

  /** DuckDB's name for the one column of records that are not taken apart. */
  private static final String WHOLE = "json";

  private static final TextInput OF_COPY = new TextInput(Optional.empty(), UTF_8);

  private record Scanned(JsonFile file, JsonShape records) {}

  private final FileRead read;
  private final JsonOptions options;
  private final int threads;
  private final boolean geoJson;
  private final JsonShape records;
  private final List<JsonFile> files = new ArrayList<>();
  private final AtomicLong malformedLines = new AtomicLong();

  JsonTable(FileRead read) {
    this.read = read;
    this.options = new JsonOptions(read);
    this.threads = read.threads();
    this.geoJson = GeoJsonTable.isFor(read);
    this.records = new JsonShape(options);
  }

  ReadPlan plan() throws IOException {
    scanFiles();
    var types = new JsonTypes(read, options, records);
    if (geoJson) {
      return planGeoJson(types);
    }
    Map<String, String> columns = new LinkedHashMap<>(options.columns);
    boolean keysAreColumns = keysAreColumns(types);
    JsonType type;
    if (keysAreColumns) {
      JsonType.Struct struct = typeOfRecords(types);
      struct.members().forEach(member -> columns.putIfAbsent(member.name(), member.type().sql()));
      type = struct;
    } else {
      String name = columns.isEmpty() ? WHOLE : columns.keySet().iterator().next();
      type = typeOfWhole(name, types);
      columns.putIfAbsent(name, type.sql());
      types.noteFound(name, records, type);
    }
    if (records.count > 0) {
      types.checkTypesNameFields();
    }
    JsonLayout layout = commonLayout();
    int ownThreads = Math.max(1, threads / Math.max(1, files.size()));
    return new ReadPlan(
        Parallel.map(
            files,
            threads,
            file ->
                !type.needsCopy() && file.isReadAs(layout)
                    ? file.file()
                    : file.copy(type, layout, read, ownThreads)),
        plannedOptions(columns, layout.format, String.valueOf(keysAreColumns)),
        types.found());
  }

  private Map<String, String> plannedOptions(
      Map<String, String> types, String format, String records) {
    List<FileColumn> columns = new ArrayList<>();
    types.forEach((name, type) -> columns.add(new FileColumn(name, type, new ColumnProfile())));
    return Map.of(
        "columns",
        FileColumn.option(columns),
        "format",
        string(format),
        "records",
        string(records),
        "geojson",
        String.valueOf(geoJson));
  }

  private void scanFiles() throws IOException {
    for (int from = 0; from < read.files().size(); from += SCANS_AT_ONCE) {
      List<InputFile> batch =
          read.files().subList(from, Math.min(from + SCANS_AT_ONCE, read.files().size()));
      int ownThreads = Math.max(1, threads / batch.size());
      for (Scanned scanned : Parallel.map(batch, threads, file -> scan(file, ownThreads))) {
        files.add(scanned.file());
        records.addAll(scanned.records(), 0);
        read.shapes()
            .accept(
                new FileShape(
                    scanned.file().file().name(),
                    geoJson
                        ? GeoJsonTable.properties(scanned.records())
                        : List.copyOf(scanned.records().fields.keySet()),
                    scanned.records().count > 0));
      }
    }
    long skipped = malformedLines.get();
    if (skipped > 0) {
      read.notes()
          .accept(skipped + " malformed line" + (skipped == 1 ? " was" : "s were") + " skipped");
    }
  }

  private Scanned scan(InputFile file, int ownThreads) {
    try {
      try {
        return scan(file, options.input, ownThreads);
      } catch (QueryException error) {
        InputFile copy = read.newCopy(file);
        if (!JsonNonFinite.copy(options.input.open(file), copy.path())) {
          return scanValidLines(file, options.input, ownThreads, error);
        }
        options.respelledNonFinite.set(true);
        try {
          return scan(copy, OF_COPY, ownThreads);
        } catch (QueryException remaining) {
          return scanValidLines(copy, OF_COPY, ownThreads, remaining);
        }
      }
    } catch (IOException e) {
      throw options.input.unreadable(file, e);
    }
  }

  /** Throws the file's error, unless the options say to skip the lines that cause it. */
  private Scanned scanValidLines(
      InputFile file, TextInput input, int ownThreads, QueryException error) throws IOException {
    if (!options.ignoresErrors || (options.layout != null && options.layout != JsonLayout.LINES)) {
      throw error;
    }
    InputFile copy = read.newCopy(file);
    long malformed = JsonFile.copyValidLines(input.open(file), copy, options);
    if (malformed == 0) {
      throw error;
    }
    malformedLines.addAndGet(malformed);
    return scan(copy, OF_COPY, ownThreads);
  }

  private Scanned scan(InputFile file, TextInput input, int ownThreads) throws IOException {
    JsonScan scan = JsonScan.of(file, input, options, ownThreads);
    JsonLayout layout = scan.layout(file, options);
    return new Scanned(
        new JsonFile(file, input, options.nullTexts, layout, scan.parts()), scan.records(layout));
  }

  /** Whether each record is taken apart into columns, and is not the value of one. */
  private boolean keysAreColumns(JsonTypes types) {
    DuckType.Struct target = tableColumns();
    if (!options.records.orElse(true)) {
      if (options.columns.size() > 1) {
        throw new QueryException("With records = false, the option columns can have only one.");
      }
      return false;
    }
    boolean demanded = options.records.isPresent() || options.columns.size() > 1;
    if (!demanded && (options.maximumDepth == 0 || !areMostlyObjects())) {
      return records.firsts.isEmpty() && !(options.columns.isEmpty() && target.members().isEmpty());
    }
    Sample stray = records.firstBesides(Kind.OBJECT).orElse(null);
    if (stray != null && !options.ignoresErrors) {
      throw stray
          .file()
          .error(
              stray.line(),
              "This record is not an object. To read each record as one value, give the reader the option records = false.");
    } else if (!options.columns.isEmpty()) {
      return demanded
          || !(options.statedType().members().get(0).type() instanceof DuckType.MapOf)
          || records.fields.keySet().stream()
              .map(Names::fold)
              .anyMatch(options.statedKeys::contains)
          || types.isStruct(records, null);
    } else if (records.fields.isEmpty()) {
      return !target.members().isEmpty() && read.targetTypes().of(WHOLE).isEmpty();
    } else if (demanded && JsonMaps.fitNoStruct(records)) {
      throw new QueryException(
          "The records have an empty key, or too many keys for columns. Name those to read in the option columns.");
    }
    DuckType.Struct matching = columnsOfKeys();
    return demanded
        || types.isStruct(
            records, matching.members().isEmpty() && options.types.isEmpty() ? null : matching);
  }

  /** One stray value among them must not turn a table into a single column. */
  private boolean areMostlyObjects() {
    return records.hasOnly(Kind.OBJECT) || records.objects * 2 > records.count;
  }

  private JsonType.Struct typeOfRecords(JsonTypes types) {
    if (!options.columns.isEmpty()) {
      return types.statedStruct("", records, options.statedType());
    }
    return records.fields.isEmpty()
        ? types.statedStruct("", records, tableColumns())
        : types.struct("", records, columnsOfKeys(), 0);
  }

  private DuckType.Struct tableColumns() {
    return JsonOptions.structOf(read.targetTypes().names(), read.targetTypes()::of);
  }

  /** The columns of target tables that the records have a key for. */
  private DuckType.Struct columnsOfKeys() {
    return JsonOptions.structOf(List.copyOf(records.fields.keySet()), read.targetTypes()::of);
  }

  private JsonType typeOfWhole(String name, JsonTypes types) {
    if (!options.columns.isEmpty()) {
      return types.stated(name, records, options.statedType().members().get(0).type());
    }
    String target = read.targetTypes().of(name);
    return types.infer(name, records, target.isEmpty() ? null : DuckType.parse(target), 0);
  }

  private JsonLayout commonLayout() {
    if (files.stream().allMatch(file -> file.layout() == JsonLayout.ARRAY)) {
      return JsonLayout.ARRAY;
    }
    return files.stream().anyMatch(file -> file.layout() == JsonLayout.SEQUENCE)
        ? JsonLayout.SEQUENCE
        : JsonLayout.LINES;
  }

  private ReadPlan planGeoJson(JsonTypes types) throws IOException {
    var table = new GeoJsonTable(read, options, records, types);
    JsonType type = table.settle();
    return new ReadPlan(
        Parallel.map(
            files,
            threads,
            file ->
                !type.needsCopy() && file.isReadAs(file.layout())
                    ? file.file()
                    : file.copy(type, file.layout(), read, 1)),
        plannedOptions(table.columns(), "auto", "auto"),
        types.found());
  }
}
