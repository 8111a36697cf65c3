package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Statement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class DuckExceptionTest {
  /** Which allocation fails depends on timing, so this has the words that DuckDB once gave. */
  @Test
  void aLackOfMemoryInAParquetScanIsNoConversionError() {
    String lack = "failed to allocate data of size 32.0 KiB (381.4 MiB/381.4 MiB used)";
    var cause =
        new SQLException("Conversion Error: Error while reading file \"/t/a.parquet\": : " + lack);

    assertThat(new DuckException(cause)).hasMessageStartingWith("Out of Memory Error: " + lack);
  }

  @Test
  void aLackOfRoomIsKnownByItsTypeInAnyWords() {
    var statement = new Statement("a.sql", 1, "SELECT 1");
    TealrunException placed =
        new DuckException(new SQLException("Out of Memory Error: 1 GiB used")).at(statement);

    assertThat(DuckException.lacksRoom((QueryException) placed.withMessage("Other words", null)))
        .isTrue();
    assertThat(DuckException.lacksRoom(new QueryException("'Out of Memory Error' is no integer")))
        .isFalse();
  }
}
