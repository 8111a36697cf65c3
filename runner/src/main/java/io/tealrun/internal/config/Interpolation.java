package io.tealrun.internal.config;

import io.tealrun.Environment;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.sql.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code ${env:NAME}} and {@code $name} in the values of a pipeline file, in one pass, so
 * that a dollar sign in what they stand for stays as it is.
 *
 * @param used collects the names of the parameters that were asked for
 */
record Interpolation(Map<String, @Nullable Object> params, Set<String> used) {
  /** What {@code $name} means in a value. */
  enum Dollars {
    /** Nothing yet: the value is SQL or a template, or is taken as written. */
    KEPT,
    /** A parameter, which must have a value. */
    PARAMETERS,
    /** A parameter if there is one of that name. Text such as a password has dollars of its own. */
    KNOWN_PARAMETERS
  }

  private static final String NAME = "[A-Za-z_]\\w*";
  private static final Pattern REFERENCE =
      Pattern.compile("(\\$?)\\$(?:\\{env:(\\w+)}|(" + NAME + ")|\\{(" + NAME + ")})");

  Interpolation() {
    this(Map.of(), new HashSet<>());
  }

  /** With further parameters, which win. */
  Interpolation with(Map<String, @Nullable Object> stronger) {
    Map<String, @Nullable Object> all = new HashMap<>(params);
    all.putAll(stronger);
    return new Interpolation(all, used);
  }

  /** Tells {@code growth} how many characters each replacement adds, before it is made. */
  String apply(String text, Dollars dollars, IntConsumer growth) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              String replacement = replacement(reference, dollars);
              growth.accept(replacement.length() - reference.group().length());
              return Matcher.quoteReplacement(replacement);
            });
  }

  /** The name of the parameter that the text is, with nothing around it; null if it is not one. */
  @Nullable String soleParameter(String text) {
    Matcher reference = REFERENCE.matcher(text);
    return reference.matches() && reference.group(1).isEmpty() ? name(reference) : null;
  }

  @Nullable Object value(String name) {
    used.add(name);
    return params.get(name);
  }

  private String replacement(MatchResult reference, Dollars dollars) {
    String name = name(reference);
    if (name != null && !isParameter(name, dollars)) {
      return reference.group();
    } else if (!reference.group(1).isEmpty()) {
      return reference.group().substring(1);
    }
    return name == null ? Environment.secret(reference.group(2)) : text(name);
  }

  private boolean isParameter(String name, Dollars dollars) {
    return switch (dollars) {
      case KEPT -> false;
      case PARAMETERS -> true;
      case KNOWN_PARAMETERS -> params.containsKey(name) || Lakehouse.PARAMETERS.contains(name);
    };
  }

  private static @Nullable String name(MatchResult reference) {
    return reference.group(3) != null ? reference.group(3) : reference.group(4);
  }

  private String text(String name) {
    if (!params.containsKey(name)) {
      throw new TealrunException(
          "$"
              + name
              + (Lakehouse.PARAMETERS.contains(name)
                  ? " has no value until the lakehouse is connected. Spell it out"
                  : " has no value."
                      + Suggestions.didYouMean(name, params.keySet())
                      + " Pass --param "
                      + name
                      + "=…")
              + ", or write $$ for a dollar sign.");
    }
    Object value = value(name);
    if (value == null || value instanceof Collection || value instanceof Map) {
      throw new TealrunException("$" + name + " is null, a list or a map, which has no text.");
    }
    return Literals.text(value);
  }
}
