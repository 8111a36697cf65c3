package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.invoke.MethodType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds records of one class in a DuckDB table, with a column for each component. A component whose
 * Java type settles its SQL type is stored in that. Any other waits as text, as in {@link
 * RecordLoader}.
 */
final class RecordColumns {
  private static final Set<Class<?>> STORED_AS_THEY_ARE =
      Set.of(
          Boolean.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          String.class,
          LocalDate.class,
          LocalDateTime.class,
          Instant.class,
          UUID.class);

  private final JavaRows rows;
  private final List<JavaRows.Component> components;
  private final boolean[] typed;
  private final @Nullable Object[] values;

  RecordColumns(JavaRows rows, Class<? extends Record> type) {
    this.rows = rows;
    this.components = rows.declare(type);
    this.typed = new boolean[components.size()];
    this.values = new Object[components.size()];
    for (int i = 0; i < typed.length; i++) {
      Class<?> declared = components.get(i).accessor().getReturnType();
      typed[i] = STORED_AS_THEY_ARE.contains(MethodType.methodType(declared).wrap().returnType());
    }
  }

  /** The columns of the table, as CREATE TABLE takes them. */
  String definition() {
    return each(i -> "c" + i + " " + (typed[i] ? components.get(i).shape().type(null) : "VARCHAR"));
  }

  /** A row of the table, which is valid until the next. */
  @Nullable Object[] row(Object record) {
    for (int i = 0; i < values.length; i++) {
      JavaRows.Component component = components.get(i);
      Object value = component.read(record);
      if (!typed[i]) {
        JsonNode text = rows.add(component.shape(), value);
        values[i] = text.isContainerNode() ? text.toString() : text.textValue();
      } else {
        JavaScalars.checkStorable(component.shape(), value);
        values[i] = value;
      }
    }
    return values;
  }

  /**
   * The select list that gives the table's rows their names and types, once all have been added.
   */
  String select() {
    return each(
        i -> {
          Shape shape = components.get(i).shape();
          String value = typed[i] ? "c" + i : shape.fromText("c" + i);
          return value + " AS " + identifier(components.get(i).accessor().getName());
        });
  }

  private String each(IntFunction<String> sql) {
    return IntStream.range(0, typed.length).mapToObj(sql).collect(joining(", "));
  }
}
