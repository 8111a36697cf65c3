package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Json;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;

/** How a writer works out the value of a column for which it is given none. */
public sealed interface ComputedColumn {
  /** A generated column, which must always equal this expression in Spark's SQL. */
  record Generated(String expression) implements ComputedColumn {
    private static final String KEY = "delta.generationExpression";

    /** The schema as it counts under a protocol that lacks generated columns. */
    static TableDefinition ignoredIn(TableDefinition definition) {
      return definition.schema().fields().stream()
              .anyMatch(field -> field.metadata().containsKey(KEY))
          ? changing(definition, field -> field.without(Set.of(KEY)))
          : definition;
    }
  }

  /** A column with a default, in Spark's SQL. */
  record Default(String expression) implements ComputedColumn {
    private static final String KEY = "CURRENT_DEFAULT";
  }

  /**
   * An identity column.
   *
   * @param highWaterMark the furthest value so far, in the direction of {@code step}
   */
  record Identity(long start, long step, OptionalLong highWaterMark, boolean allowsExplicitInsert)
      implements ComputedColumn {
    private static final String PREFIX = "delta.identity.";
    private static final String MARK = PREFIX + "highWaterMark";

    /** The value to give out next, which a BIGINT may not hold. */
    public BigInteger next() {
      if (highWaterMark.isEmpty() || isBeyond(start, highWaterMark.getAsLong())) {
        return BigInteger.valueOf(start);
      }
      return after(highWaterMark.getAsLong());
    }

    /** The first of its values beyond one that is not before the start. */
    private BigInteger after(long value) {
      BigInteger stride = BigInteger.valueOf(step);
      BigInteger from = BigInteger.valueOf(value);
      return from.subtract(from.subtract(BigInteger.valueOf(start)).remainder(stride)).add(stride);
    }

    private boolean isBeyond(long value, long other) {
      return step > 0 ? value > other : value < other;
    }

    /** The definition once a column holds this value, which may move its mark but never back. */
    public static TableDefinition reaching(
        TableDefinition definition, String physicalName, long value) {
      return changing(
          definition,
          field ->
              field.physicalName().equals(physicalName)
                      && of(field).orElse(null) instanceof Identity identity
                  ? identity.reaching(field, value)
                  : field);
    }

    private Field reaching(Field column, long value) {
      if (isBeyond(start, value)
          || (highWaterMark.isPresent() && !isBeyond(value, highWaterMark.getAsLong()))) {
        return column;
      }
      // Spark goes on from the mark by whole steps, so it must be one of the column's own values.
      BigInteger after = after(value);
      long before = after.subtract(BigInteger.valueOf(step)).longValueExact();
      long mark = before == value || after.bitLength() >= Long.SIZE ? before : after.longValue();
      // Parsed, so that it equals what the log gives back.
      return column.with(MARK, Json.parse(String.valueOf(mark)));
    }

    /** An earlier definition, which must not give out again what {@code latest} has given out. */
    public static TableDefinition keepingMarks(TableDefinition earlier, TableDefinition latest) {
      TableDefinition kept = earlier;
      for (Field column : latest.schema().fields()) {
        JsonNode mark = column.metadata().get(MARK);
        kept = mark == null ? kept : reaching(kept, column.physicalName(), mark.asLong());
      }
      return kept;
    }
  }

  /** Empty for an ordinary column, whose value is then NULL. */
  static Optional<ComputedColumn> of(Field column) {
    Map<String, JsonNode> metadata = column.metadata();
    JsonNode generation = metadata.get(Generated.KEY);
    JsonNode step = metadata.get(Identity.PREFIX + "step");
    JsonNode fallback = metadata.get(Default.KEY);
    if (generation != null) {
      return Optional.of(new Generated(generation.asText()));
    } else if (step != null) {
      JsonNode start = metadata.get(Identity.PREFIX + "start");
      JsonNode explicit = metadata.get(Identity.PREFIX + "allowExplicitInsert");
      JsonNode mark = metadata.get(Identity.MARK);
      if (start == null || explicit == null || step.asLong() == 0) {
        throw new TealrunException(
            "Identity column " + column.name() + " has a damaged definition: " + metadata);
      }
      return Optional.of(
          new Identity(
              start.asLong(),
              step.asLong(),
              mark == null ? OptionalLong.empty() : OptionalLong.of(mark.asLong()),
              explicit.asBoolean()));
    }
    return fallback != null && column.hasDefault()
        ? Optional.of(new Default(fallback.asText()))
        : Optional.empty();
  }

  /** A computed column as it is before its value is worked out: NULL if it is given none. */
  static Field pending(Field column) {
    return of(column).isEmpty() ? column : column.without(Set.of(Default.KEY)).withNullable(true);
  }

  private static TableDefinition changing(TableDefinition definition, UnaryOperator<Field> change) {
    return definition.withFields(definition.schema().fields().stream().map(change).toList());
  }
}
