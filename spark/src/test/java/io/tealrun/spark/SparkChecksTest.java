package io.tealrun.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Check;
import io.tealrun.Mode;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkChecksTest {
  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"FLOAT, CAST('0.1' AS FLOAT)", "INTEGER, 0.1", "STRING, '0.1'"})
  void acceptedValuesAreComparedInTheirColumnsType(Primitive type, String literal) {
    var schema =
        new DeltaType.Struct(List.of(new Field("a", type, /* nullable= */ true, Map.of())));
    var table = new TableDefinition(schema, List.of(), Map.of(), List.of(), Optional.empty());
    var task = new SparkTask(null, new TableName("dbo", "t"), Mode.APPEND, Map.of(), null, null);

    SparkQuery badRows =
        new SparkChecks(task, table, null, Optional.empty())
            .badRows(Check.acceptedValues("a", "0.1"));

    assertThat(badRows.text()).endsWith("`a` NOT IN (" + literal + ")");
  }
}
