package io.tealrun.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Immutable parameters that know where they came from, so a pipeline keeps them uncopied. */
public interface ParameterMap extends Map<String, @Nullable Object> {
  /** The same, and one more value from the caller. */
  ParameterMap with(String name, @Nullable Object value);
}
