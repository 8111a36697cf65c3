package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.duckdb.KnownObjects.Name;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which of an earlier session's objects are still there for the next to use. */
class KnownObjectsTest {
  private static final String CREATE = "CREATE";
  private static final Name SCHEMA = new Name("SCHEMA", "memory", "dbo");
  private static final Name STORE = new Name("VIEW", "memory.dbo", "store");
  private static final Name ITEM = new Name("VIEW", "memory.dbo", "item");
  private static final List<Name> ALL = List.of(SCHEMA, STORE, ITEM);

  private final KnownObjects objects = new KnownObjects();
  private final List<String> executed = new ArrayList<>();

  @BeforeEach
  void leaveObjectsOver() throws SQLException {
    ALL.forEach(object -> objects.noteDefined(object, CREATE));
    objects.endSession(executed::add);
    objects.spare(/* isSpelledOut= */ true);
  }

  @Test
  void onlyAViewThatSqlNamesIsDropped() throws SQLException {
    objects.readyFor("SELECT 1 AS Store", executed::add);

    assertThat(leftOver()).containsExactly(SCHEMA, ITEM);
    assertThat(executed).singleElement().asString().contains("DROP VIEW", "store");
  }

  @Test
  void aSchemaThatSqlNamesTakesItsViewsWithIt() throws SQLException {
    objects.readyFor("SELECT 1 AS dbo", executed::add);

    assertThat(leftOver()).isEmpty();
  }

  @Test
  void aViewWhoseDropFailsIsStillKnown() {
    KnownObjects.Executor interrupted =
        sql -> {
          throw new SQLException("Interrupted");
        };

    assertThatThrownBy(() -> objects.readyFor("FROM store", interrupted)).hasMessage("Interrupted");
    assertThat(leftOver()).isEqualTo(ALL);
  }

  private List<Name> leftOver() {
    return ALL.stream().filter(object -> objects.isLeftOver(object, CREATE)).toList();
  }
}
