package io.tealrun.internal.util;

import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.Paging;
import io.tealrun.RestSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Spells out the API's values for the digests that commits and run logs store. It does not ask them
 * for their {@code toString}, which may change: not a character of this text may.
 */
public final class StoredText {
  private StoredText() {}

  /** The template with the text of a value for each {@code %s}. */
  public static String format(String template, Object... values) {
    return template.formatted(Arrays.stream(values).map(StoredText::of).toArray());
  }

  public static String of(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(StoredText::of).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> format("%s=%s", entry.getKey(), entry.getValue()))
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Optional<?> optional) {
      return optional.map(present -> format("Optional[%s]", present)).orElse("Optional.empty");
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof Check check) {
      return check(check);
    } else if (value instanceof Paging paging) {
      return paging(paging);
    } else if (value instanceof RestSource.Limit limit) {
      return format("Limit[count=%s, beyond=%s]", limit.count(), limit.beyond());
    }
    return String.valueOf(value);
  }

  private static String check(Check check) {
    if (check instanceof Check.Configured) {
      return format(
          "Configured[condition=%s, name=%s, onFailure=%s]",
          check.condition(), check.name(), check.onFailure());
    } else if (check instanceof Check.References references) {
      return format(
          "References[columns=%s, table=%s, keys=%s]",
          references.columns(), references.table(), references.keys());
    } else if (check instanceof Check.NotNull notNull) {
      return format("NotNull[columns=%s]", notNull.columns());
    } else if (check instanceof Check.Unique unique) {
      return format("Unique[columns=%s]", unique.columns());
    } else if (check instanceof Check.AcceptedValues accepted) {
      return format("AcceptedValues[column=%s, values=%s]", accepted.column(), accepted.values());
    } else if (check instanceof Check.MinRows minimum) {
      return format("MinRows[rows=%s]", minimum.rows());
    }
    return format("Sql[badRows=%s]", ((Check.Sql) check).badRows());
  }

  private static String paging(Paging paging) {
    if (paging instanceof Paging.NextUrl next) {
      return format("NextUrl[path=%s]", next.path());
    } else if (paging instanceof Paging.Cursor cursor) {
      return format("Cursor[path=%s, parameter=%s]", cursor.path(), cursor.parameter());
    } else if (paging instanceof Paging.Page page) {
      return format("Page[parameter=%s, first=%s]", page.parameter(), page.first());
    } else if (paging instanceof Paging.Offset offset) {
      return format("Offset[parameter=%s]", offset.parameter());
    }
    return paging instanceof Paging.None ? "None[]" : "LinkHeader[]";
  }
}
