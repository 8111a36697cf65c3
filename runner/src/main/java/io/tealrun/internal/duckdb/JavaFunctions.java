package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.SqlFunction;
import io.tealrun.internal.sql.Volatility;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;

/**
 * The Java functions of one database. DuckDB can neither replace nor drop one, so each gets a name
 * of its own, and SQL calls it through a macro. Threads may share this.
 */
public final class JavaFunctions {
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  /** Starts the name of a macro's parameter. Stored digests of SQL depend on it. */
  private static final String PARAMETER = "tealrun_";

  private final DuckDBConnection root;
  private final JavaValues values;
  private final Map<String, FunctionCall> registered = new LinkedHashMap<>();

  JavaFunctions(DuckDBConnection root, ZoneId zone) {
    this.root = root;
    this.values = new JavaValues(zone);
  }

  /** Gives the statement that makes the function's macro. */
  public synchronized String register(String name, SqlFunction function) {
    if (!NAME.matcher(name).matches()) {
      throw new QueryException(
          "'" + name + "' is not a function name. Use letters, digits and '_'.");
    }
    List<FunctionType> arguments =
        function.argumentTypes().stream().map(type -> FunctionType.of(type, name)).toList();
    FunctionType result = FunctionType.of(function.resultType(), name);
    if (arguments.isEmpty()) {
      throw new QueryException("Function " + name + " needs at least one argument.");
    } else if (result == FunctionType.DECIMAL) {
      throw new QueryException(
          "Function "
              + name
              + " cannot give a BigDecimal, whose scale SQL would not know. Give its text, and cast that to a DECIMAL.");
    }
    String own = Volatility.JAVA_FUNCTION + registered.size() + "_" + name;
    add(own, new FunctionCall(name, arguments, result, function.code(), values));
    List<String> parameters =
        IntStream.range(0, arguments.size()).mapToObj(i -> PARAMETER + i).toList();
    return "CREATE OR REPLACE MACRO %s(%s) AS %s(%s)"
        .formatted(
            identifier(name),
            String.join(", ", parameters),
            identifier(own),
            IntStream.range(0, arguments.size())
                .mapToObj(i -> arguments.get(i).passed(parameters.get(i)))
                .collect(joining(", ")));
  }

  /** Takes on another database's functions, so that its macros work here. */
  public void copyFrom(JavaFunctions other) {
    other.all().forEach(this::add);
  }

  private synchronized Map<String, FunctionCall> all() {
    return Map.copyOf(registered);
  }

  private synchronized void add(String own, FunctionCall call) {
    try (DuckDBConnection connection = root.duplicate();
        DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(own)
          .withParameters(
              call.arguments().stream().map(type -> type.duckType).toArray(DuckDBColumnType[]::new))
          .withReturnType(call.result().duckType)
          .withVectorizedFunction(call)
          // Otherwise planning would call it, and files would be skipped by that call's result.
          .withVolatile()
          .register(connection);
    } catch (SQLException e) {
      throw new DuckException(e);
    }
    registered.put(own, call);
  }
}
