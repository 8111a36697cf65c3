package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a query makes of a file's column does not depend on the table that it fills. */
class FileColumnUsesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private String file(String name, String text) throws IOException {
    Path file = lake.folder().resolve(name);
    return "'" + Files.writeString(file, text.replace('~', '\n').replace('`', '"')) + "'";
  }

  /** It is called as the file's format is. */
  private static String tableFor(String file) {
    return file.endsWith(".csv'") ? "csv" : "json";
  }

  private List<String> versions() throws IOException {
    return List.of(file("v.csv", "id,ver~1,1.10"), file("v.json", "{`id`:1,`ver`:1.10}"));
  }

  private void append(String table, String script) {
    lake.run(lake.task(table, Mode.APPEND, script)).orThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * REPLACE (ver::VARCHAR AS ver) FROM @",
        "SELECT * EXCLUDE (ver), ver::TEXT AS ver FROM @",
        "SELECT CAST(o.ver AS VARCHAR) AS ver FROM @ o",
        "SELECT TRY_CAST(ver AS VARCHAR) AS ver FROM @",
        "SELECT ver::VARCHAR ver FROM @ WHERE ver IS NOT NULL ORDER BY ver",
        "SELECT ver || '' AS ver FROM @",
        "WITH f AS (SELECT ver AS v FROM @) SELECT v::VARCHAR AS ver FROM f",
        "WITH f AS (SELECT ver::VARCHAR AS ver FROM @) SELECT ver FROM f",
        "CREATE TEMP VIEW f AS FROM @; SELECT ver::VARCHAR AS ver FROM f",
        "CREATE TEMP VIEW f AS SELECT ver::VARCHAR AS ver FROM @; FROM f"
      })
  void aCastToTextGivesTheSpellingEachTime(String script) throws IOException {
    for (String file : versions()) {
      append(tableFor(file), script.replace("@", file));
      append(tableFor(file), script.replace("@", file));
      assertThat(lake.rows("SELECT ver FROM " + tableFor(file))).containsExactly("1.10", "1.10");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ver::VARCHAR AS ver FROM @ WHERE ver > 1",
        "SELECT ver::VARCHAR AS ver, ver * 2 AS twice FROM @",
        "SELECT *, ver::VARCHAR AS v FROM @",
        "SELECT COLUMNS(*)::VARCHAR FROM @",
        "CREATE TEMP TABLE f AS FROM @; SELECT ver::VARCHAR AS ver FROM f"
      })
  void aCastToTextBesideAUseOfTheValueNeedsAType(String script) throws IOException {
    for (String file : versions()) {
      assertThatThrownBy(() -> append(tableFor(file), script.replace("@", file)))
          .hasMessageContainingAll("«1.10»", "types = {'ver': 'VARCHAR'}");
      append(
          tableFor(file),
          script.replace(
              "@", "read_" + tableFor(file) + "(" + file + ", types = {ver: 'DOUBLE'})"));
      assertThat(lake.rows("SELECT ver FROM " + tableFor(file))).containsExactly("1.1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM @ QUALIFY row_number() OVER (PARTITION BY id ORDER BY seen DESC) = 1",
        "SELECT DISTINCT ON (id) * FROM @ ORDER BY id, seen DESC",
        "FROM @ ORDER BY ALL DESC LIMIT 1",
        "SELECT id, seen FROM @ ORDER BY 2 DESC LIMIT 1",
        "SELECT id, max(seen) AS seen FROM @ GROUP BY id",
        "SELECT a.* FROM @ a, @ b WHERE a.seen > b.seen",
        "SELECT id, s AS seen FROM (SELECT id, seen AS s FROM @) ORDER BY s DESC LIMIT 1",
        "CREATE TEMP VIEW f AS FROM @; FROM f ORDER BY seen DESC LIMIT 1",
        "CREATE TEMP TABLE f AS FROM @; FROM f ORDER BY seen DESC LIMIT 1",
        "CREATE TEMP TABLE f AS FROM @; CREATE TEMP TABLE g AS FROM f ORDER BY seen LIMIT 1; FROM g"
      })
  void aTextColumnDoesNotChangeWhichRowWins(String script) throws IOException {
    lake.con().sql("CREATE TABLE t (id BIGINT, seen VARCHAR)");
    for (String file :
        List.of(
            file("d.csv", "id,seen~1,25/03/2024~1,01/04/2024"),
            file("n.csv", "id,seen~1,9.50~1,10.50"),
            file("n.json", "{`id`:1,`seen`:9.50}~{`id`:1,`seen`:10.50}"))) {
      assertThatThrownBy(() -> append("t", script.replace("@", file)), file)
          .hasMessageContainingAll("Column seen", "types");
    }
    assertThat(lake.rows("FROM t")).isEmpty();
  }

  @Test
  void aColumnThatIsConvertedOrNotStoredMayBeCompared() throws IOException {
    lake.con().sql("CREATE TABLE t (id BIGINT, seen VARCHAR)");
    String from = " FROM " + file("d.csv", "id,seen~1,25/03/2024~2,01/04/2024");

    append("t", from + " ORDER BY strptime(seen, '%d/%m/%Y') DESC LIMIT 1");
    append("t", "SELECT arg_max(id, seen) AS id" + from);
    append("t", from + " WHERE id = 1 ORDER BY seen");

    assertThat(lake.rows("FROM t"))
        .containsExactlyInAnyOrder("2|01/04/2024", "2|NULL", "1|25/03/2024");
  }
}
