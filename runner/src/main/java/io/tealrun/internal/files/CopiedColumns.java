package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.InputFile;
import io.tealrun.internal.formats.ReadOptions;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Matches the columns of a reader to those that {@code COPY … FROM} fills: the files' own by
 * position, and those of Hive folders by name. Only the plan knows which are which, so the
 * statement takes their names from a variable.
 */
final class CopiedColumns {
  /** The option that tells a reader the columns to fill. */
  static final String OPTION = "tealrun__fills";

  private static final String VARIABLE = "tealrun__copied";

  private CopiedColumns() {}

  /** The select list that gives one of the reader's columns for each of these. */
  static String selectList(List<Column> filled) {
    return IntStream.rangeClosed(1, filled.size())
        .mapToObj(i -> "COLUMNS(lambda c: c = getvariable(%s)[%s])".formatted(string(VARIABLE), i))
        .collect(joining(", "));
  }

  /** A request's options, as its format is to see them. */
  static ReadOptions otherOptions(JsonNode request) {
    return new ReadOptions(request.path("options").<ObjectNode>deepCopy().without(OPTION));
  }

  /** Does nothing for a request that no COPY has made. */
  static void publish(JsonNode request, FileReads.Examined examined, Session session) {
    List<String> filled =
        request.path("options").path(OPTION).valueStream().map(JsonNode::asText).toList();
    if (filled.isEmpty() || examined.plan().files().isEmpty()) {
      return;
    }
    InputFile file = examined.plan().files().get(0);
    List<String> own = examined.plan().columns().stream().map(FileColumn::name).toList();
    Map<String, String> keys = new HashMap<>();
    if (examined.hive().added() && own.size() < filled.size()) {
      HiveFolders.keysInOrder(file.partitions()).forEach(key -> keys.put(Names.fold(key), key));
      own.forEach(name -> keys.remove(Names.fold(name)));
    }
    long wanted = filled.stream().filter(name -> !keys.containsKey(Names.fold(name))).count();
    if (wanted != own.size()) {
      throw new QueryException(
          "%s: COPY needs %s of its columns, and it has %s. List the columns to fill, as in COPY t (a, b) FROM, or INSERT from the file."
              .formatted(file.name(), wanted, own.size()));
    }
    Iterator<String> next = own.iterator();
    List<String> sources = new ArrayList<>();
    for (String name : filled) {
      String key = keys.get(Names.fold(name));
      sources.add(key == null ? next.next() : key);
    }
    session.execute("SET VARIABLE " + VARIABLE + " = " + Quote.list(sources));
  }
}
