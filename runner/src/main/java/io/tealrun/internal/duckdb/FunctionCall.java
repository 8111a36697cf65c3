package io.tealrun.internal.duckdb;

import static java.util.Objects.requireNonNull;

import io.tealrun.SqlFunction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBWritableVector;

/** Runs a {@link SqlFunction} on one vector of rows, on whichever thread DuckDB calls. */
record FunctionCall(
    String name,
    List<FunctionType> arguments,
    FunctionType result,
    SqlFunction.Batch<?> code,
    JavaValues values)
    implements DuckDBScalarFunction {

  @Override
  public void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) throws Failure {
    try {
      if (input.rowCount() > 0) {
        compute(input, output);
      }
    } catch (SQLException
        | RuntimeException
        | LinkageError
        | AssertionError
        | StackOverflowError e) {
      throw new Failure("Function " + name + " failed: " + e);
    }
  }

  private void compute(DuckDBDataChunkReader input, DuckDBWritableVector output)
      throws SQLException {
    List<FlatVector> vectors = new ArrayList<>();
    List<List<Object>> columns = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      vectors.add(new FlatVector(input.vector(i), values));
      columns.add(new ArrayList<>());
    }
    int[] rows = new int[(int) input.rowCount()];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      if (hasNull(vectors, row)) {
        output.setNull(row);
        continue;
      }
      rows[count++] = row;
      for (int i = 0; i < vectors.size(); i++) {
        columns.get(i).add(arguments.get(i).read(requireNonNull(vectors.get(i).get(row))));
      }
    }
    List<?> results = count == 0 ? List.of() : code.apply(columns);
    if (results.size() != count) {
      throw new IllegalStateException(
          "it gave %s results for %s rows".formatted(results.size(), count));
    }
    int next = 0;
    for (Object value : results) {
      if (value == null) {
        output.setNull(rows[next++]);
      } else {
        result.write(output, rows[next++], value);
      }
    }
  }

  private static boolean hasNull(List<FlatVector> vectors, int row) {
    for (FlatVector vector : vectors) {
      if (vector.isNull(row)) {
        return true;
      }
    }
    return false;
  }

  /** The driver makes the query's error of what this prints, stack trace and all. */
  static final class Failure extends Exception {
    Failure(String message) {
      super(message, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // Its class tells users nothing.
    public String toString() {
      return String.valueOf(getMessage());
    }
  }
}
