package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Column;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.Session;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Asks DuckDB about Parquet files, under those of the user's options that bear on their types. */
final class ParquetReader {
  private static final int MAX_DIGITS = 38;

  private record Node(String name, int children, int digits) {}

  private final FileRead read;
  private final Optional<JsonNode> encryption;

  ParquetReader(FileRead read) {
    this.read = read;
    this.encryption = read.options().get("encryption_config");
  }

  /** The columns that DuckDB makes of these files when it unites them by name. */
  List<Column> columns(List<InputFile> files) {
    return read.session().describe("FROM " + call(files, ", union_by_name = true"));
  }

  /** One of these files, which are alike, that has a row which meets the condition. */
  Optional<InputFile> fileWhere(List<InputFile> files, String condition) {
    return fileWhere(files, "", condition, read.session());
  }

  /** Finds the file that has a value in this column, at any depth. */
  FileColumn.Locator locator(List<InputFile> files, Column column) {
    return (value, session) -> {
      boolean scalar = DuckType.parse(column.type()) instanceof DuckType.Scalar;
      String condition =
          (scalar ? "%s::VARCHAR = %s" : "contains(%s::VARCHAR, %s)")
              .formatted(identifier(column.name()), string(value));
      try {
        return fileWhere(files, ", union_by_name = true", condition, session);
      } catch (DuckException goneOrNotFetched) {
        return Optional.empty();
      }
    };
  }

  private Optional<InputFile> fileWhere(
      List<InputFile> files, String options, String condition, Session session) {
    String query =
        "SELECT tealrun__file FROM %s WHERE %s LIMIT 1"
            .formatted(call(files, options + ", filename = 'tealrun__file'"), condition);
    List<String> found = session.strings(query);
    return found.isEmpty()
        ? Optional.empty()
        : files.stream()
            .filter(file -> found.contains(file.path().toString()))
            .findFirst()
            .or(() -> Optional.of(files.get(0)));
  }

  /** Refuses decimals that are too wide for DuckDB, which would round them to DOUBLE. */
  void checkDecimals(ParquetGroup group, Predicate<String> isUsed) {
    if (encryption.isPresent()
        || group.columns().stream().noneMatch(column -> column.type().contains("DOUBLE"))) {
      return;
    }
    Iterator<Node> nodes =
        read.session()
            .list(
                "SELECT name, num_children, if(duckdb_type = 'DOUBLE', precision, 0) FROM parquet_schema("
                    + InputFile.listOf(List.of(group.first()))
                    + ") WHERE column_id > 0 ORDER BY column_id ASC",
                row -> new Node(row.getString(1), row.getInt(2), row.getInt(3)))
            .iterator();
    while (nodes.hasNext()) {
      Node column = nodes.next();
      int digits = mostDigits(column, nodes);
      if (digits > MAX_DIGITS && isUsed.test(column.name())) {
        throw group
            .first()
            .error(
                "Column %s has decimals of %s digits, and DuckDB holds only %s. Leave the column out, or have it rounded to DOUBLE by stating the option schema, or union_by_name = false."
                    .formatted(column.name(), digits, MAX_DIGITS));
      }
    }
  }

  private static int mostDigits(Node node, Iterator<Node> depthFirst) {
    int digits = node.digits();
    for (int child = 0; child < node.children(); child++) {
      digits = Math.max(digits, mostDigits(depthFirst.next(), depthFirst));
    }
    return digits;
  }

  private String call(List<InputFile> files, String moreOptions) {
    var call =
        new StringBuilder(
            "read_parquet(" + InputFile.listOf(files) + ", hive_partitioning = false");
    read.options()
        .flag("binary_as_string")
        .ifPresent(flag -> call.append(", binary_as_string = ").append(flag));
    if (encryption.isPresent()) {
      List<String> entries =
          encryption.get().properties().stream()
              .map(entry -> string(entry.getKey()) + ": " + string(entry.getValue().asText()))
              .toList();
      call.append(", encryption_config = {").append(String.join(", ", entries)).append('}');
    }
    return call + moreOptions + ")";
  }
}
