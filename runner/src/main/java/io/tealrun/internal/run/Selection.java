package io.tealrun.internal.run;

import static java.util.stream.Collectors.joining;

import io.tealrun.InvalidPipelineException;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.write.TaskNames;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns names such as {@code sales}, {@code +sales} and {@code sales+} into positions. */
final class Selection {
  private static final String VALUES = "(" + TaskNames.VALUE.pattern() + ")*";

  private Selection() {}

  static BitSet of(List<String> selectors, ResolvedPipeline pipeline) {
    var selected = new BitSet();
    if (selectors.isEmpty()) {
      selected.set(0, pipeline.steps().size());
    }
    for (String selector : selectors) {
      BitSet named = named(selector.replaceAll("^\\+|\\+$", ""), pipeline.steps());
      selected.or(selector.startsWith("+") ? pipeline.graph().upstream(named) : named);
      selected.or(selector.endsWith("+") ? pipeline.graph().downstream(named) : named);
    }
    return selected;
  }

  /**
   * A child pipeline's name stands for all its tasks, and a name without a value for all its
   * iterations.
   */
  private static BitSet named(String name, List<Step> steps) {
    var found = new BitSet();
    Pattern wanted =
        Pattern.compile(
            Arrays.stream(name.split("/", -1))
                .map(part -> Pattern.quote(part) + VALUES)
                .collect(joining("/", "", "(/.*)?")),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    IntStream.range(0, steps.size())
        .filter(i -> wanted.matcher(steps.get(i).name()).matches())
        .forEach(found::set);
    if (found.isEmpty()) {
      throw new InvalidPipelineException(
          "The pipeline has no task "
              + name
              + "."
              + Suggestions.didYouMean(name, steps.stream().map(Step::name).toList()));
    }
    return found;
  }
}
