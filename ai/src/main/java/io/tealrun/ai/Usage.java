package io.tealrun.ai;

import static io.tealrun.internal.util.Counts.count;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;

/** The tokens that the service has charged for, by its own count. Threads may share it. */
final class Usage {
  private final LongAdder input = new LongAdder();
  private final LongAdder output = new LongAdder();

  /** Adds the {@code usage} of a completion, which not every service gives. */
  void add(JsonNode usage) {
    input.add(usage.path("prompt_tokens").asLong());
    output.add(usage.path("completion_tokens").asLong());
  }

  /** Such as {@code 12 requests, 1,400 tokens in and 36 out}. */
  String describe(int requests) {
    String sent = count(requests, "request");
    return input.sum() + output.sum() == 0
        ? sent
        : String.format(
            Locale.ROOT, "%s, %s in and %,d out", sent, count(input.sum(), "token"), output.sum());
  }
}
