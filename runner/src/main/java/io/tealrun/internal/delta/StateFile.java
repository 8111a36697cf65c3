package io.tealrun.internal.delta;

import io.tealrun.internal.storage.Location;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one Parquet file of a table's task state. The name fits in the number of a transaction
 * identifier, which every engine's checkpoint keeps, and the folder is one that their vacuums pass
 * over.
 *
 * @param version the version of the table that it was written for
 * @param nonce tells apart the files of writers that raced for that version
 */
public record StateFile(long version, int nonce) {
  public static final String FOLDER = "_tealrun_state";

  private static final int NONCE_BITS = 24;
  private static final Pattern NAME = Pattern.compile("0*(\\d{1,12})-(\\p{XDigit}{6})\\.parquet");

  /** A new name, for the commit of a version. */
  public static StateFile forVersion(long version) {
    return new StateFile(version, ThreadLocalRandom.current().nextInt(1, 1 << NONCE_BITS));
  }

  /** Stands for a state that can no longer be found. No file has this name. */
  static StateFile lostAt(long version) {
    return new StateFile(version, 0);
  }

  public static StateFile withId(long id) {
    return new StateFile(id >> NONCE_BITS, (int) (id & ((1 << NONCE_BITS) - 1)));
  }

  /** Empty if no state file has such a name. */
  public static Optional<StateFile> named(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? Optional.of(
            new StateFile(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2), 16)))
        : Optional.empty();
  }

  /** The number that stands for it in the log. */
  public long id() {
    return (version << NONCE_BITS) | nonce;
  }

  /** Its path in the table's folder. */
  public String path() {
    return String.format(Locale.ROOT, "%s/%020d-%06x.parquet", FOLDER, version, nonce);
  }

  public Location locate(DeltaTable table) {
    return table.location().resolve(path());
  }
}
