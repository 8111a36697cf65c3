package io.tealrun;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How rows are written to a table. Immutable; set through the methods of {@link Writes}, which say
 * what each option means.
 */
public final class WriteOptions extends ImmutableValue<WriteOptions> {
  // Declaring an option here makes it a key of the pipeline file and a part of a task's
  // fingerprint.
  private static final List<WriteOption<?>> DECLARED = new ArrayList<>();

  static final WriteOption<Boolean> TIMESTAMP_NTZ = declare(WriteOption.flag("timestamp_ntz"));
  static final WriteOption<List<String>> PARTITION_BY =
      declare(WriteOption.columns("partition_by").evenIfEmpty());
  static final WriteOption<List<String>> SORT_BY = declare(WriteOption.columns("sort_by"));
  static final WriteOption<Boolean> MERGE_SCHEMA = declare(WriteOption.flag("merge_schema"));
  static final WriteOption<Map<String, String>> PROPERTIES =
      declare(WriteOption.properties("properties"));
  static final WriteOption<String> DESCRIPTION = declare(WriteOption.text("description"));
  static final WriteOption<Map<String, String>> COLUMNS = declare(WriteOption.comments("columns"));
  static final WriteOption<List<String>> KEY =
      declare(WriteOption.columns("key").requiredBy(Mode.MERGE, Mode.SCD2));
  static final WriteOption<Boolean> INSERT_ONLY =
      declare(WriteOption.flag("insert_only").onlyFor(Mode.MERGE));
  static final WriteOption<Boolean> DELETE_MISSING =
      declare(WriteOption.flag("delete_missing").onlyFor(Mode.MERGE, Mode.SCD2));
  static final WriteOption<List<String>> SEQUENCE_BY =
      declare(WriteOption.columns("sequence_by").onlyFor(Mode.MERGE, Mode.SCD2));
  static final WriteOption<String> DELETE_WHEN =
      declare(WriteOption.template("delete_when").onlyFor(Mode.MERGE, Mode.SCD2));
  static final WriteOption<List<String>> TRACK =
      declare(WriteOption.columns("track").evenIfEmpty().onlyFor(Mode.SCD2));
  static final WriteOption<List<String>> EXCEPT = declare(WriteOption.columns("except"));
  static final WriteOption<String> WHERE =
      declare(WriteOption.template("where").requiredBy(Mode.REPLACE_WHERE));
  static final WriteOption<String> BATCH_ID =
      declare(WriteOption.template("batch_id").onlyFor(Mode.APPEND, Mode.MERGE, Mode.SCD2));
  static final WriteOption<List<String>> RENAMED_FROM = declare(WriteOption.tasks("renamed_from"));
  static final WriteOption<List<String>> ALONGSIDE = declare(WriteOption.tasks("alongside"));
  static final WriteOption<List<Check>> CHECKS = declare(WriteOption.checks("checks"));

  private static final Attribute<Mode> MODE = new Attribute<>("mode");

  private WriteOptions(Map<Attribute<?>, Object> values) {
    super(values, WriteOptions::new);
  }

  private static <T> WriteOption<T> declare(WriteOption<T> option) {
    DECLARED.add(option);
    return option;
  }

  /** Every option that a write may have beside its mode. */
  public static List<WriteOption<?>> declared() {
    return List.copyOf(DECLARED);
  }

  /** The defaults for a mode. */
  public static WriteOptions of(Mode mode) {
    return new WriteOptions(Map.of()).withMode(mode);
  }

  public Mode mode() {
    return get(MODE);
  }

  public boolean timestampNtz() {
    return get(TIMESTAMP_NTZ).orElse(false);
  }

  /** Absent to keep whatever partitioning the table has. */
  public Optional<List<String>> partitionBy() {
    return get(PARTITION_BY);
  }

  public List<String> sortBy() {
    return get(SORT_BY).orElse(List.of());
  }

  public boolean mergeSchema() {
    return get(MERGE_SCHEMA).orElse(false);
  }

  /** In the order of their names. */
  public Map<String, String> properties() {
    return get(PROPERTIES).orElse(Map.of());
  }

  /** Absent to keep whatever description the table has. */
  public Optional<String> description() {
    return get(DESCRIPTION);
  }

  /** The comments on columns, in the order of their names. */
  public Map<String, String> columns() {
    return get(COLUMNS).orElse(Map.of());
  }

  public List<String> key() {
    return get(KEY).orElse(List.of());
  }

  public boolean insertOnly() {
    return get(INSERT_ONLY).orElse(false);
  }

  public boolean deleteMissing() {
    return get(DELETE_MISSING).orElse(false);
  }

  public List<String> sequenceBy() {
    return get(SEQUENCE_BY).orElse(List.of());
  }

  public Optional<String> deleteWhen() {
    return get(DELETE_WHEN);
  }

  /** Absent to track every column. */
  public Optional<List<String>> track() {
    return get(TRACK);
  }

  public List<String> except() {
    return get(EXCEPT).orElse(List.of());
  }

  public Optional<String> where() {
    return get(WHERE);
  }

  public Optional<String> batchId() {
    return get(BATCH_ID);
  }

  public List<String> renamedFrom() {
    return get(RENAMED_FROM).orElse(List.of());
  }

  public List<String> alongside() {
    return get(ALONGSIDE).orElse(List.of());
  }

  public List<Check> checks() {
    return get(CHECKS).orElse(List.of());
  }

  /** The option's value, if it is set. */
  public <T> Optional<T> get(WriteOption<T> option) {
    return stated(option.attribute);
  }

  /** The same options, with this value for one of them. */
  public <T> WriteOptions with(WriteOption<T> option, T value) {
    return with(option.attribute, option.checkedCopy.apply(value));
  }

  /** The same options in another mode. */
  public WriteOptions withMode(Mode mode) {
    return with(MODE, mode);
  }

  /** The same options, with {@code change} applied to their SQL, texts and accepted values. */
  public WriteOptions withText(UnaryOperator<String> change) {
    WriteOptions changed =
        with(CHECKS, checks().stream().map(check -> withText(check, change)).toList());
    for (WriteOption<?> option : DECLARED) {
      changed = changed.withText(option, change);
    }
    return changed;
  }

  private <T> WriteOptions withText(WriteOption<T> option, UnaryOperator<String> change) {
    return get(option).map(value -> with(option, withText(value, change))).orElse(this);
  }

  private static Check withText(Check check, UnaryOperator<String> change) {
    if (check instanceof Check.Configured) {
      return check.withCondition(withText(check.condition(), change));
    } else if (check instanceof Check.AcceptedValues accepted) {
      return new Check.AcceptedValues(
          accepted.column(),
          accepted.values().stream().map(value -> withText(value, change)).toList());
    }
    return check instanceof Check.Sql sql ? Check.sql(change.apply(sql.badRows())) : check;
  }

  @SuppressWarnings("unchecked") // A String becomes a String.
  private static <T> T withText(T value, UnaryOperator<String> change) {
    return value instanceof String text ? (T) change.apply(text) : value;
  }

  /** Why these options do not go together, if they do not. */
  public Optional<String> mismatch() {
    return DECLARED.stream()
        .flatMap(option -> option.mismatch(mode(), get(option).isPresent()).stream())
        .findFirst()
        .or(this::contradiction);
  }

  private Optional<String> contradiction() {
    boolean sequencedMerge = mode() == Mode.MERGE && !sequenceBy().isEmpty();
    if (insertOnly() && (sequencedMerge || deleteWhen().isPresent())) {
      return Optional.of(
          "insert_only leaves rows as they are, so it does not go with sequence_by or delete_when.");
    } else if (sequencedMerge && deleteMissing()) {
      return Optional.of(
          "In a merge, delete_missing does not go with sequence_by, because a missing key has no sequence. Use delete_when, or mode scd2.");
    } else if (track().filter(List::isEmpty).isPresent()) {
      return Optional.of("track names no column. Leave it out to track them all.");
    }
    List<String> tracked = track().orElse(List.of());
    return shared(except(), key(), "except names %s, which is in the key, and so has to be stored.")
        .or(
            () ->
                shared(
                    except(),
                    sequencedMerge ? sequenceBy() : List.of(),
                    "except names %s, which a merge has to store, to tell late events by sequence_by."))
        .or(
            () ->
                shared(
                    sequenceBy(),
                    key(),
                    "sequence_by names %s, which is in the key, and so cannot order a key's events."))
        .or(
            () ->
                shared(
                    renamedFrom(),
                    alongside(),
                    "renamed_from and alongside both name %s, which is either this task or another."))
        .or(
            () ->
                shared(
                    tracked, key(), "track names %s, which is in the key, and so never changes."))
        .or(
            () ->
                shared(tracked, except(), "track names %s, which except leaves out of the table."));
  }

  private static Optional<String> shared(List<String> some, List<String> others, String problem) {
    return some.stream()
        .filter(name -> others.stream().anyMatch(name::equalsIgnoreCase))
        .findFirst()
        .map(name -> problem.replace("%s", name));
  }
}
