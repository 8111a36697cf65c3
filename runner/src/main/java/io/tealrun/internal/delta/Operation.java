package io.tealrun.internal.delta;

/** The kinds of commit that tealrun makes, under the names that Spark gives them. */
public enum Operation {
  WRITE,
  MERGE,
  UPDATE,
  DELETE,
  TRUNCATE,
  ADD_COLUMNS,
  DROP_COLUMNS,
  RENAME_COLUMN,
  CHANGE_COLUMN,
  SET_TBLPROPERTIES,
  UNSET_TBLPROPERTIES,
  ADD_CONSTRAINT,
  DROP_CONSTRAINT,
  RENAME_TABLE,
  UNDROP_TABLE,
  OPTIMIZE,
  RESTORE,
  VACUUM_START,
  VACUUM_END;

  /** As the log spells it. */
  String label() {
    return name().replace('_', ' ');
  }

  /** False if it at most rearranges rows. */
  boolean changesRows() {
    return this != OPTIMIZE && this != VACUUM_START && this != VACUUM_END && this != UNDROP_TABLE;
  }
}
