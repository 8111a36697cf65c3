package io.tealrun.internal.duckdb;

import io.tealrun.TealrunException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Fills a record from columns or struct fields, matched by name ignoring case and underscores. */
final class RecordBinding {

  private record Source(int index, Conversions.Conversion conversion) {}

  private final Class<?> type;
  private final Constructor<?> constructor;
  private final List<Source> sources = new ArrayList<>();

  /** Binds to the given names, which messages show after {@code prefix}. */
  RecordBinding(Class<?> type, List<String> names, String prefix) {
    this.type = type;
    this.constructor = canonicalConstructor(type);
    for (RecordComponent component : type.getRecordComponents()) {
      List<String> found = matches(component, names);
      String target = type.getSimpleName() + "." + component.getName();
      if (found.isEmpty()) {
        throw new TealrunException(
            "No column matches %s among %s. Name one with AS."
                .formatted(target, names.stream().map(prefix::concat).toList()));
      }
      if (found.size() > 1) {
        throw new TealrunException(
            "The columns %s all match %s. Rename all but one with AS."
                .formatted(found.stream().map(prefix::concat).toList(), target));
      }
      String name = found.get(0);
      sources.add(
          new Source(
              names.indexOf(name), Conversions.to(component.getGenericType(), prefix + name)));
    }
  }

  static boolean fits(Class<?> type, List<String> names) {
    return Arrays.stream(type.getRecordComponents())
        .noneMatch(component -> matches(component, names).isEmpty());
  }

  /** Makes a record from the values of a row or struct, by position. */
  Object create(IntFunction<@Nullable Object> values) {
    @Nullable Object[] arguments = new Object[sources.size()];
    for (int i = 0; i < arguments.length; i++) {
      Source source = sources.get(i);
      arguments[i] = source.conversion().apply(values.apply(source.index()));
    }
    try {
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw new TealrunException(
          type.getSimpleName() + " refused a row: " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw inaccessible(type, e);
    }
  }

  private static List<String> matches(RecordComponent component, List<String> names) {
    String wanted = component.getName();
    return names.contains(wanted)
        ? names.stream().filter(wanted::equals).toList()
        : names.stream().filter(name -> letters(name).equalsIgnoreCase(letters(wanted))).toList();
  }

  private static String letters(String name) {
    return name.replace("_", "").replace(" ", "");
  }

  private static Constructor<?> canonicalConstructor(Class<?> type) {
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException | InaccessibleObjectException e) {
      throw inaccessible(type, e);
    }
  }

  private static TealrunException inaccessible(Class<?> type, Exception cause) {
    return new TealrunException(
        "Cannot create a %s. Open its package to tealrun in module-info.java."
            .formatted(type.getName()),
        cause);
  }
}
