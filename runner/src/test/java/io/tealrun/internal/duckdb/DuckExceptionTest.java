package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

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
}
