package io.tealrun.internal.formats;

import io.tealrun.internal.formats.JsonShape.Field;
import io.tealrun.internal.formats.JsonShape.Kind;
import java.util.List;

/** Tells, by DuckDB's measures, objects whose keys are data from those whose keys are names. */
record JsonMaps(JsonOptions options) {
  /** So many objects are what DuckDB judges by. */
  private static final int SAMPLE_SIZE = 20_480;

  private static final double SIMILAR = 0.8;

  /** Whether no struct can hold them. */
  static boolean fitNoStruct(JsonShape objects) {
    return objects.fields.isEmpty() || objects.fields.containsKey("") || objects.hasFurtherFields();
  }

  boolean areMaps(JsonShape objects) {
    return fitNoStruct(objects)
        || (options.mapThreshold != JsonOptions.UNLIMITED
            && (haveRareKeys(objects) || haveManyLikeValues(objects)));
  }

  /** A few keys that first appear late do not turn the struct of all before them into a map. */
  private boolean haveRareKeys(JsonShape objects) {
    boolean many = objects.fields.size() >= options.mapThreshold;
    double appearances =
        objects.fieldsByName().stream()
            .filter(fields -> many || fields.get(0).objectsBefore < SAMPLE_SIZE)
            .mapToLong(JsonMaps::appearances)
            .average()
            .orElse((double) objects.objects);
    return appearances / (double) objects.objects < options.appearanceThreshold;
  }

  private static long appearances(List<Field> fields) {
    return fields.stream().mapToLong(field -> field.values.count).sum();
  }

  private boolean haveManyLikeValues(JsonShape objects) {
    if (objects.fields.size() < options.mapThreshold) {
      return false;
    }
    JsonShape merged = objects.allValues();
    return objects.fields.values().stream()
            .mapToDouble(field -> similarity(merged, field.values))
            .average()
            .orElse(0)
        >= SIMILAR;
  }

  /** The share of a merged shape that one of its parts fills, or minus infinity if kinds clash. */
  private double similarity(JsonShape merged, JsonShape part) {
    if (part.firsts.isEmpty()) {
      return 1;
    } else if (merged.firsts.size() > 1) {
      return Double.NEGATIVE_INFINITY;
    } else if (part.has(Kind.ARRAY)) {
      return similarity(merged.elements(), part.elements());
    } else if (part.fields.isEmpty() || merged.fields.size() >= options.mapThreshold) {
      return 1;
    }
    double total = 0;
    for (Field field : part.fields.values()) {
      Field counterpart = merged.fields.get(field.key);
      total += counterpart == null ? 1 : similarity(counterpart.values, field.values);
    }
    return total / merged.fields.size();
  }
}
