package io.tealrun.internal.config;

import io.tealrun.internal.sql.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The keys of a YAML mapping, in order. None appears twice. */
public final class YamlMap {
  private record Entry(YamlValue key, YamlValue value) {}

  private final YamlValue whole;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  YamlMap(YamlValue whole) {
    this.whole = whole;
  }

  void add(YamlValue key, YamlValue value) {
    if (entries.putIfAbsent(key.template(), new Entry(key, value)) != null) {
      throw key.error("'" + key.template() + "' appears twice. Remove one.");
    }
  }

  public Optional<YamlValue> get(String key) {
    return Optional.ofNullable(entries.get(key)).map(Entry::value);
  }

  public YamlValue require(String key, String remedy) {
    return get(key).orElseThrow(() -> whole.error("'" + key + "' is missing. " + remedy));
  }

  /** An option that is off unless stated. */
  public boolean flag(String key) {
    return get(key).map(YamlValue::bool).orElse(false);
  }

  /** The mapping under a key, with the text of each value; empty if the key is absent. */
  public Map<String, String> texts(String key, Function<YamlValue, String> text) {
    Map<String, String> texts = new LinkedHashMap<>();
    get(key)
        .ifPresent(map -> map.map().forEach((name, value) -> texts.put(name, text.apply(value))));
    return texts;
  }

  public void forEach(BiConsumer<String, YamlValue> action) {
    entries.forEach((key, entry) -> action.accept(key, entry.value()));
  }

  public void allowOnly(List<String> known) {
    allowOnly(
        known,
        key -> {
          String guess = Suggestions.didYouMean(key, known);
          return "Unknown key '"
              + key
              + "'."
              + (guess.isEmpty() ? " The keys here are " + String.join(", ", known) + "." : guess);
        });
  }

  public void allowOnly(List<String> known, UnaryOperator<String> complaint) {
    entries.forEach(
        (key, entry) -> {
          if (!known.contains(key)) {
            throw entry.key().error(complaint.apply(key));
          }
        });
  }
}
