package io.tealrun.benchmarks;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query's rows in any order, to compare between engines. Spark rounds a quotient of decimals to
 * six places or so, where DuckDB gives a double.
 */
record Answer(List<Line> lines) {
  private static final double TOLERANCE = 1e-6;

  /** A row, with a mark among its texts where each number was. */
  private record Line(List<String> texts, List<Double> numbers) {
    static Line of(Stream<?> values) {
      var line = new Line(new ArrayList<>(), new ArrayList<>());
      values.forEach(
          value -> {
            if (value instanceof Number number) {
              line.numbers.add(number.doubleValue());
              line.texts.add("#");
            } else {
              line.texts.add(String.valueOf(value));
            }
          });
      return line;
    }

    boolean isNear(Line other) {
      return numbers.size() == other.numbers.size()
          && IntStream.range(0, numbers.size())
              .allMatch(
                  i ->
                      Math.abs(numbers.get(i) - other.numbers.get(i))
                          <= TOLERANCE * Math.max(1, Math.abs(numbers.get(i))));
    }
  }

  static Answer of(List<? extends Collection<?>> rows) {
    return new Answer(rows.stream().map(row -> Line.of(row.stream())).toList());
  }

  static Answer ofSpark(List<JsonNode> rows) {
    return new Answer(
        rows.stream()
            .map(
                row ->
                    Line.of(
                        row.valueStream()
                            .map(
                                value ->
                                    value.isNumber() ? value.numberValue() : value.textValue())))
            .toList());
  }

  /** A row that only one of them has. */
  Optional<String> differenceFrom(Answer other) {
    Map<List<String>, List<Line>> unmatched = other.lines.stream().collect(groupingBy(Line::texts));
    for (Line line : lines) {
      List<Line> alike = unmatched.getOrDefault(line.texts(), List.of());
      Optional<Line> same = alike.stream().filter(line::isNear).findFirst();
      if (same.isEmpty()) {
        return Optional.of(line + " is not among " + alike.stream().limit(2).toList());
      }
      alike.remove(same.get());
    }
    return unmatched.values().stream()
        .flatMap(List::stream)
        .findFirst()
        .map(line -> line + " is missing");
  }
}
