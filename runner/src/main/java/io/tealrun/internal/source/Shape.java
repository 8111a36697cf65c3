package io.tealrun.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.UnaryOperator;

/** The SQL type of the Java values in one place, which grows to fit each value added. */
interface Shape {
  /** Fits the value, and returns it as JSON in which every single value is a string. */
  JsonNode add(Object value);

  /** The SQL type so far, with {@code leaf} applied to the type of each single value. */
  String type(UnaryOperator<String> leaf);
}
