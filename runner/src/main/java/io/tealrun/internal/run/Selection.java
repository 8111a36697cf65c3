package io.tealrun.internal.run;

import io.tealrun.InvalidPipelineException;
import io.tealrun.internal.sql.Suggestions;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Turns names such as {@code sales}, {@code +sales} and {@code sales+} into positions. */
final class Selection {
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

  /** A child pipeline's name stands for all its tasks. */
  private static BitSet named(String name, List<Step> steps) {
    var found = new BitSet();
    IntStream.range(0, steps.size())
        .filter(
            i ->
                (steps.get(i).name() + "/")
                    .regionMatches(true, 0, name + "/", 0, name.length() + 1))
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
