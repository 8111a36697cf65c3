package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A task's digest is what earlier versions stored for it, or a resumed run would take it as
 * changed.
 */
class StoredDigestsTest {
  private static final String PIPELINE =
      """
      name: kinds
      workspace: ./lake
      lakehouse: test
      sql_folder: .
      tasks:
      - {sql: fails, mode: append}
      - sql: t__merge
        mode: merge
        key: [id, n]
        insert_only: true
        batch_id: b-1
        partition_by: [n]
        sort_by: [id]
        merge_schema: true
        timestamp_ntz: true
        properties: {b: "2", a: "1"}
        checks: [{not_null: [id]}, {unique: [id, n]}, {accepted_values: {n: [1, x]}}, {min_rows: 1}, {sql: FROM $result}]
      - {sql: t__where, mode: replace_where, where: n = 1}
      - {jdbc: d, url: "jdbc:duckdb:", query: SELECT $last, params_from: {last: SELECT 1}, mode: append}
      - {rest: r1, url: "http://localhost:1/", columns: {a: DATE}, paging: {cursor: c, param: p}, mode: append}
      - {rest: r2, url: "http://localhost:1/", paging: {page: p, first: 1}, mode: append}
      - {rest: r3, url: "http://localhost:1/", paging: {offset: o}, mode: append}
      - {rest: r4, url: "http://localhost:1/", paging: {next_url: n}, mode: append}
      - {rest: r5, url: "http://localhost:1/", paging: none, mode: append}
      - {rest: r6, url: "http://localhost:1/", mode: append}
      - {rest: r7, url: "http://localhost:1/", stop_after_pages: 2, max_records: 5, mode: append}
      - {export: e1, query: SELECT 1 AS id, destination: /never-written/out.csv, verbatim: true}
      - export: e2
        query: SELECT 1 AS id, 1 AS n
        destination: /never-written/out/
        format: jsonl
        partition_by: [n, id]
        checks: [{not_null: [id]}, {unique: [id, n]}, {accepted_values: {n: [1, x]}}, {min_rows: 1}, {sql: FROM $result}]
      - {script: s.sql}
      """;

  private static final String RELEASED =
      """
      fails ea9f6bea62bc10738225a8b320b91418
      t__merge 48dbb20d4f1057600eef6b2e532fbdde
      t__where 57566e5decbc20497659d6e828bfcf6d
      d 198748267d062c4fb5ac9987297818ec
      r1 c87acc8ef979dd5b18143a45886e05fd
      r2 b6d689aaa095e758e9f388ffeb5a68c4
      r3 273963f1c98874fda3a58708fe08e5fc
      r4 248b4b1dd1de710b0190b5075aab7cc0
      r5 79935e677652bfb1ddd8c2fa7747be49
      r6 2035e95a51c98942865c9a6f27d79399
      r7 ec207ca394c0ba25324738f7c53befec
      e1 1c347d57e03862e5cde783d6795ab6cd
      e2 9fc5293018c6c990eed08511ea8caa62
      s 510fccb622c6c75af85ff59785a06414
      s__2 8575f4ea10930303353ea42fe8a2856e
      query 200c247707fcfc2a017f1fe3cafdf870
      """;

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void everyOptionCheckAndSourceIsSpelledAsItWas() throws IOException {
    lake.task("fails", Mode.APPEND, "FROM absent");
    lake.task("t__merge", Mode.MERGE, "SELECT 1 AS id, 1 AS n");
    lake.task("t__where", Mode.REPLACE_WHERE, "SELECT 1 AS id, 1 AS n");
    Files.writeString(
        lake.folder().resolve("s.sql"),
        "CREATE TABLE s (a INT NOT NULL, b TEXT); INSERT INTO s (a) VALUES (1); FROM s");

    assertThat(digestsOf(PIPELINE)).containsExactlyElementsOf(RELEASED.lines().toList());
  }

  @Test
  void newFilesAreSpelledAsTheyWere() throws IOException {
    String pipeline =
        """
        workspace: ./lake
        lakehouse: test
        tasks:
        - {sql: n, query: FROM read_csv($new_files), new_files: in/*.csv, mode: append}
        """;

    assertThat(digestsOf(pipeline)).containsExactly("n bf6522bd4dfb349f1a3769b669473de4");
  }

  private List<String> digestsOf(String pipeline) throws IOException {
    Path file = Files.writeString(lake.folder().resolve("p.yaml"), pipeline);
    lake.con().run(PipelineFile.load(file).pipeline());
    try (Stream<Path> tree = Files.walk(lake.folder().resolve("test.Lakehouse/Files"))) {
      Path log = tree.filter(Files::isRegularFile).sorted().findFirst().orElseThrow();
      return Json.parse(Files.readAllLines(log).get(1))
          .path("steps")
          .valueStream()
          .map(step -> step.path("name").asText() + " " + step.path("definition").asText())
          .toList();
    }
  }
}
