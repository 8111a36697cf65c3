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
 * @param inputs the table that each local name in its SQL stands for
 */
public record SqlTask(
    String name,
    WriteOptions options,
    Map<String, String> inputs,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout)
    implements Task, Writes<SqlTask> {
  public SqlTask {
    TaskValues.checkName(name);
    requireNonNull(options, "options");
    inputs = Collections.unmodifiableMap(new TreeMap<>(inputs));
    TaskValues.checkInputs(inputs.keySet());
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** The table written: the name up to its first {@code __}. */
  public String table() {
    return TaskValues.tableOf(name);
  }

  /** Gives {@code $name} a value for this task. */
  public SqlTask param(String name, @Nullable Object value) {
    return new SqlTask(this.name, options, inputs, TaskValues.with(params, name, value), timeout);
  }

  /** Lets the SQL read {@code table} as {@code localName}. */
  public SqlTask input(String localName, String table) {
    Map<String, String> more = new TreeMap<>(inputs);
    more.put(localName, table);
    return new SqlTask(name, options, more, params, timeout);
  }

  @Override
  public SqlTask withOptions(WriteOptions options) {
    return new SqlTask(name, options, inputs, params, timeout);
  }

  @Override
  public SqlTask timeout(Duration limit) {
    return new SqlTask(name, options, inputs, params, Optional.of(limit));
  }
}
