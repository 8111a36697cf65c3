package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A task that writes the result of a SQL file to a table. Made by {@link Task#sql}.
 *
 * @param table the table written; by default the name up to its first {@code __}
 * @param inputs the table that each local name in its SQL stands for
 */
public record SqlTask(
    String name,
    String table,
    WriteOptions options,
    Map<String, String> inputs,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout)
    implements Task, Writes<SqlTask> {
  public SqlTask {
    TaskValues.checkName(name);
    if (table.isBlank()) {
      throw new TealrunException(name + " needs a table name, such as bronze.orders.");
    }
    requireNonNull(options, "options");
    inputs = Collections.unmodifiableMap(new TreeMap<>(inputs));
    TaskValues.checkInputs(inputs.keySet());
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** Writes to {@code table} or {@code schema.table}, in place of the table that its name gives. */
  public SqlTask table(String table) {
    return new SqlTask(name, table, options, inputs, params, timeout);
  }

  /** Gives {@code $name} a value for this task. */
  public SqlTask param(String name, @Nullable Object value) {
    return new SqlTask(
        this.name, table, options, inputs, TaskValues.with(params, name, value), timeout);
  }

  /** Lets the SQL read {@code inputTable} as {@code localName}. */
  public SqlTask input(String localName, String inputTable) {
    Map<String, String> more = new TreeMap<>(inputs);
    more.put(localName, inputTable);
    return new SqlTask(name, table, options, more, params, timeout);
  }

  @Override
  public SqlTask withOptions(WriteOptions options) {
    return new SqlTask(name, table, options, inputs, params, timeout);
  }

  @Override
  public SqlTask timeout(Duration limit) {
    return new SqlTask(name, table, options, inputs, params, Optional.of(limit));
  }
}
