package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Random nested schemas and values come back from a table as they went in. */
class RoundTripTest {
  private Path folder;
  private int tables;

  @BeforeProperty
  void createFolder() throws IOException {
    folder = Files.createTempDirectory("round-trip");
  }

  @AfterProperty
  void deleteFolder() throws IOException {
    LocalLocation.deleteTree(folder);
  }

  @Property(tries = 60, seed = "1", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  void rowsSurviveCreateAndAppend(
      @ForAll("queries") String query,
      @ForAll("mappings") String mapping,
      @ForAll boolean partitioned) {
    String table = "t" + tables++;
    try (Tealrun con = connect()) {
      ResultWriter writer = con.sql(query).write().mode(Mode.APPEND);
      if (!mapping.equals("none")) {
        writer = writer.property("delta.columnMapping.mode", mapping);
      }
      (partitioned ? writer.partitionBy("p") : writer).saveAsTable(table);
      con.sql(query).write().mode(Mode.APPEND).saveAsTable(table);
    }

    try (Tealrun con = connect()) {
      assertThat(types(con, "FROM " + table)).isEqualTo(types(con, query));
      assertThat(rows(con, "FROM " + table))
          .containsExactlyInAnyOrderElementsOf(
              rows(con, "FROM (" + query + ") UNION ALL FROM (" + query + ")"));
    }
  }

  @Provide
  Arbitrary<String> queries() {
    return Combinators.combine(RandomColumn.scalar(), RandomColumn.struct(3))
        .flatAs(
            (partition, columns) ->
                Combinators.combine(partition.values(), columns.nonNull())
                    .as((p, row) -> "(" + p + ", (" + row + ")::" + columns.type() + ")")
                    .list()
                    .ofMinSize(1)
                    .ofMaxSize(4))
        .map(
            rows ->
                "SELECT p, r.* FROM (VALUES " + String.join(", ", rows) + ") AS generated(p, r)");
  }

  @Provide
  Arbitrary<String> mappings() {
    return Arbitraries.of("none", "name", "id");
  }

  private Tealrun connect() {
    return Tealrun.builder().workspace(folder).lakehouse("test").build();
  }

  private static List<String> types(Tealrun con, String query) {
    return con.sql("SELECT column_name || ' ' || column_type FROM (DESCRIBE " + query + ")")
        .list(String.class);
  }

  private static List<String> rows(Tealrun con, String query) {
    return con.sql("SELECT whole::VARCHAR FROM (" + query + ") AS whole").list(String.class);
  }
}
