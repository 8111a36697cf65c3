package io.tealrun.internal.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.delta.CommitTimes;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** The start and end that a call of {@code table_changes} gives, each a version or a time. */
record ChangeRange(Bound start, Optional<Bound> end) {
  /**
   * One end of the range.
   *
   * @param text the argument as text; empty if it is NULL
   * @param time what that text is as a time, if it is one
   */
  record Bound(Optional<String> text, Optional<Instant> time) {
    /** The SQL of what {@link #of} reads. */
    static String sql(String argument) {
      return "{text: %1$s::VARCHAR, micros: epoch_us(TRY_CAST(%1$s::VARCHAR AS TIMESTAMPTZ))}"
          .formatted(argument);
    }

    static Bound of(JsonNode value) {
      return new Bound(
          Optional.ofNullable(value.path("text").textValue()),
          Optional.of(value.path("micros"))
              .filter(JsonNode::isNumber)
              .map(micros -> Instant.EPOCH.plus(micros.asLong(), ChronoUnit.MICROS)));
    }

    Optional<Long> version() {
      return text.filter(digits -> digits.matches("-?\\d{1,18}")).map(Long::valueOf);
    }

    private long resolve(String what, TableSnapshot latest, ToLongFunction<Instant> atTime) {
      Long version = version().orElse(null);
      if (version != null) {
        TimeTravel.requireVersion(latest, version);
        return version;
      }
      return atTime.applyAsLong(
          time.orElseThrow(
              () ->
                  new QueryException(
                      "The %s of table_changes is %s, which is neither a version nor a timestamp."
                          .formatted(what, text.orElse("NULL")))));
    }
  }

  ChangeFeed feed(TableSnapshot latest) {
    var times = new CommitTimes(latest);
    long first = start.resolve("start", latest, times::firstFrom);
    long last =
        end.map(bound -> bound.resolve("end", latest, times::lastUntil)).orElse(latest.version());
    if (end.isPresent() && isReversed(end.get(), first, last)) {
      throw new QueryException(
          "The start of table_changes, %s, is after its end, %s."
              .formatted(start.text.orElseThrow(), end.get().text.orElseThrow()));
    }
    return ChangeFeed.between(times, first, last);
  }

  /** A span of time may hold no commit, and then ends at the version before its first. */
  private boolean isReversed(Bound to, long first, long last) {
    if (start.version().isEmpty() && to.version().isEmpty()) {
      return start.time.orElseThrow().isAfter(to.time.orElseThrow());
    }
    return first > (start.version().isPresent() && to.version().isPresent() ? last : last + 1);
  }
}
