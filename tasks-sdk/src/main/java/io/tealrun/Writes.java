package io.tealrun;

/**
 * The options of anything that writes a table. Each method returns a changed copy.
 *
 * @param <T> the type of that copy
 */
public interface Writes<T> {
  /** The options set so far. */
  WriteOptions options();

  /** Replaces every option. */
  T withOptions(WriteOptions options);

  /**
   * Stores new {@code TIMESTAMP} columns as Delta's {@code timestamp_ntz} instead of as instants.
   * Fabric's SQL endpoint leaves such columns out.
   */
  default T timestampNtz() {
    return withOptions(options().with(draft -> draft.timestampNtz = true));
  }
}
