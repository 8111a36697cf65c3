package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A process renames, drops and brings back a table without pause, and is killed at a random time.
 */
@Tag("stress")
class KilledMovesTest {
  private static final int KILLS = Integer.getInteger("tealrun.kills", 1);
  private static final long SEED = Long.getLong("tealrun.seed", 1);

  private static final List<String> MOVES =
      List.of(
          "ALTER TABLE a RENAME TO b",
          "DROP TABLE b",
          "UNDROP TABLE b",
          "ALTER TABLE b RENAME TO a");

  /** Where the table is before each of those. */
  private static final List<String> PLACES = List.of("a", "b", "dropped b", "b");

  @TempDir Path workspace;
  @TempDir Path scratch;

  @Test
  void theTableIsWholeWhereTheLastMoveOrTheNextPutIt() throws Exception {
    var random = new SplittableRandom(SEED);
    try (Tealrun con = connect(workspace)) {
      con.sql("CREATE TABLE a AS SELECT 0 AS n");
      for (int kill = 1; kill <= KILLS; kill++) {
        int done;
        try (var child = ChildJvm.start(scratch, Child.class, workspace.toString())) {
          child.awaitLine();
          done = 1 + child.killAfter(Duration.ofMillis(random.nextInt(500))).size();
        }
        List<String> places = places(con);
        assertThat(places).singleElement().isIn(place(done), place(done + 1));

        for (int move = PLACES.lastIndexOf(places.get(0)); move % MOVES.size() != 0; move++) {
          con.sql(MOVES.get(move));
        }
        con.sql("INSERT INTO a VALUES (?)", kill);
        assertThat(con.sql("SELECT n FROM a").list(Integer.class))
            .hasSize(kill + 1)
            .doesNotHaveDuplicates();
      }
    }
  }

  private static String place(int moves) {
    return PLACES.get(moves % PLACES.size());
  }

  private static List<String> places(Tealrun con) {
    List<String> places = new ArrayList<>(con.sql("SHOW TABLES").list(String.class));
    con.sql("SHOW TABLES DROPPED").maps().forEach(row -> places.add("dropped " + row.get("name")));
    return places;
  }

  private static Tealrun connect(Path workspace) {
    return Tealrun.builder().workspace(workspace).lakehouse("kills").threads(1).build();
  }

  /** Prints each move once it is made. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      try (Tealrun con = connect(Path.of(args[0]))) {
        while (true) {
          for (String move : MOVES) {
            con.sql(move);
            System.out.println(move);
          }
        }
      }
    }
  }
}
