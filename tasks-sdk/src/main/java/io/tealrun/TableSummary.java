package io.tealrun;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A table at its newest version, as its log describes it. */
public interface TableSummary {
  String schema();

  String name();

  /** Whether it is a stored view, which has no version, rows or files of its own. */
  default boolean isView() {
    return false;
  }

  /** Its newest version. This and the other numbers are empty if the table cannot be opened. */
  OptionalLong version();

  /** How many rows it has; also empty if the table's writer did not record them for every file. */
  OptionalLong rows();

  OptionalLong files();

  OptionalLong bytes();

  List<String> partitionColumns();

  Optional<String> description();

  /** The comment of each column that has one, and of each struct's field as {@code s.a}. */
  Map<String, String> columnComments();

  /** Why the table cannot be opened. */
  Optional<String> error();
}
