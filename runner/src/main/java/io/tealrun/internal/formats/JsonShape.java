package io.tealrun.internal.formats;

import com.fasterxml.jackson.core.io.SerializedString;
import io.tealrun.internal.sql.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What all the values at one place in JSON records have shown, and so on for the places inside
 * them. {@link JsonProfiler} fills it in, and {@link JsonTypes} draws the conclusions. For one
 * thread.
 */
final class JsonShape {
  /** Keys beyond these are data, such as ids, and share one shape so that memory is bounded. */
  private static final int MAX_FIELDS = 10_000;

  enum Kind {
    OBJECT,
    ARRAY,
    STRING,
    NUMBER,
    BOOLEAN
  }

  /** A key in one letter case. */
  static final class Field {
    final String key;
    final JsonShape values;

    /** How many objects came before the first that has it. */
    final long objectsBefore;

    /** Its key, for a parser to match without decoding. Null unless that is ASCII. */
    final @Nullable SerializedString encodedKey;

    /** The field that came after it in the last object, as it most likely does in the next. */
    @Nullable Field next;

    /** The first field that has this key in any letter case, if that is another. */
    private final @Nullable Field elder;

    private long lastObject = -1;
    private long lastObjectInAnyCase = -1;

    private Field(String key, JsonShape values, long objectsBefore, @Nullable Field elder) {
      this.key = key;
      this.encodedKey = key.chars().allMatch(c -> c < 0x80) ? new SerializedString(key) : null;
      this.values = values;
      this.objectsBefore = objectsBefore;
      this.elder = elder;
    }
  }

  /** The first value of each kind. */
  final Map<Kind, Sample> firsts = new EnumMap<>(Kind.class);

  final Map<String, Field> fields = new LinkedHashMap<>();

  /** The one that the last object began with. */
  @Nullable Field firstField;

  /** The number of values, with nulls. */
  long count;

  long objects;

  /** The first key that one object has twice. */
  @Nullable Sample repeatedKey;

  /** The first number that is neither 0 nor 1. */
  @Nullable Sample notABit;

  private final JsonOptions options;
  private final Map<String, Field> eldest = new HashMap<>();
  private final Set<String> caseMatters = new HashSet<>();

  /** The keys of {@link #firsts} as a set that is quicker to ask. */
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);

  private @Nullable JsonShape furtherFields;
  private @Nullable JsonShape elements;
  private @Nullable JsonStrings strings;
  private @Nullable ColumnProfile numbers;

  JsonShape(JsonOptions options) {
    this.options = options;
  }

  boolean has(Kind kind) {
    return kinds.contains(kind);
  }

  void note(Kind kind, Sample sample) {
    firsts.putIfAbsent(kind, sample);
    kinds.add(kind);
  }

  boolean hasOnly(Kind kind) {
    return firsts.size() == 1 && has(kind);
  }

  /** The earliest value that is neither null nor of this kind. */
  Optional<Sample> firstBesides(Kind kind) {
    return firsts.entrySet().stream()
        .filter(first -> first.getKey() != kind)
        .map(Map.Entry::getValue)
        .min(Comparator.comparingLong(Sample::line));
  }

  JsonShape elements() {
    if (elements == null) {
      elements = new JsonShape(options);
    }
    return elements;
  }

  JsonStrings strings() {
    if (strings == null) {
      strings = new JsonStrings();
    }
    return strings;
  }

  ColumnProfile numbers() {
    if (numbers == null) {
      numbers = new ColumnProfile();
    }
    return numbers;
  }

  /** Whether its objects have more keys than {@link #fields} holds. */
  boolean hasFurtherFields() {
    return furtherFields != null;
  }

  JsonShape furtherFields() {
    if (furtherFields == null) {
      furtherFields = new JsonShape(options);
    }
    return furtherFields;
  }

  /** Null for one of the {@link #furtherFields}. */
  @Nullable Field field(String key, long objectsBefore) {
    Field field = fields.get(key);
    if (field == null
        && (fields.size() < MAX_FIELDS
            || options.mapThreshold > MAX_FIELDS
            || options.statedKeys.contains(Names.fold(key)))) {
      field = new Field(key, new JsonShape(options), objectsBefore, eldest.get(Names.fold(key)));
      fields.put(key, field);
      eldest.putIfAbsent(Names.fold(key), field);
    }
    return field;
  }

  /** Notes that the latest object has a field, and tells whether it had it already. */
  boolean repeats(Field field) {
    boolean repeated = field.lastObject == objects;
    Field family = field.elder == null ? field : field.elder;
    if (family.lastObjectInAnyCase == objects && !repeated) {
      caseMatters.add(Names.fold(field.key));
    }
    field.lastObject = objects;
    family.lastObjectInAnyCase = objects;
    return repeated;
  }

  /**
   * Its fields, with those together that differ only in letter case. They stay apart if one object
   * has two of them, as then they mean different things.
   */
  List<List<Field>> fieldsByName() {
    Map<String, List<Field>> named = new LinkedHashMap<>();
    for (Field field : fields.values()) {
      String folded = Names.fold(field.key);
      named
          .computeIfAbsent(
              caseMatters.contains(folded) ? field.key : folded, unused -> new ArrayList<>())
          .add(field);
    }
    return List.copyOf(named.values());
  }

  /** The values of some of its fields, as one shape. */
  JsonShape valuesOf(List<Field> some) {
    return merged(some.stream().map(field -> field.values).toList());
  }

  /** The values of all its fields, as one shape. */
  JsonShape allValues() {
    return merged(fieldValues().toList());
  }

  private JsonShape merged(List<JsonShape> shapes) {
    if (shapes.size() == 1) {
      return shapes.get(0);
    }
    var merged = new JsonShape(options);
    shapes.forEach(shape -> merged.addAll(shape, 0));
    return merged;
  }

  private Stream<JsonShape> fieldValues() {
    return Stream.concat(
        fields.values().stream().map(field -> field.values), Stream.ofNullable(furtherFields));
  }

  /** The profiles of the strings or the numbers here, and at any depth inside. */
  List<ColumnProfile> profilesWithin(Kind kind) {
    List<ColumnProfile> profiles = new ArrayList<>();
    Deque<JsonShape> waiting = new ArrayDeque<>(List.of(this));
    while (!waiting.isEmpty()) {
      JsonShape shape = waiting.remove();
      if (shape.has(kind)) {
        profiles.add(kind == Kind.STRING ? shape.strings().values : shape.numbers());
      }
      Stream.concat(shape.fieldValues(), Stream.ofNullable(shape.elements)).forEach(waiting::add);
    }
    return profiles;
  }

  /** Takes in the values of a later part, whose lines were counted from so many lines on. */
  void addAll(JsonShape later, long lines) {
    later.firsts.forEach((kind, sample) -> note(kind, sample.movedBy(lines)));
    for (Field laterField : later.fields.values()) {
      Field field = field(laterField.key, objects + laterField.objectsBefore);
      (field == null ? furtherFields() : field.values).addAll(laterField.values, lines);
    }
    count += later.count;
    objects += later.objects;
    caseMatters.addAll(later.caseMatters);
    if (repeatedKey == null && later.repeatedKey != null) {
      repeatedKey = later.repeatedKey.movedBy(lines);
    }
    if (notABit == null && later.notABit != null) {
      notABit = later.notABit.movedBy(lines);
    }
    if (later.furtherFields != null) {
      furtherFields().addAll(later.furtherFields, lines);
    }
    if (later.elements != null) {
      elements().addAll(later.elements, lines);
    }
    if (later.strings != null) {
      strings().addAll(later.strings, lines);
    }
    if (later.numbers != null) {
      numbers().addAll(later.numbers, lines);
    }
  }
}
