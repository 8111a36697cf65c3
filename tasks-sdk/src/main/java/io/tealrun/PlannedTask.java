package io.tealrun;

import java.util.List;
import java.util.Optional;

/** One task of a {@link Plan}. */
public interface PlannedTask {
  String name();

  /** Its kind as the pipeline file calls it, such as {@code sql} or {@code java}. */
  String kind();

  /** The table it writes, as {@code schema.table}. */
  Optional<String> table();

  Optional<WriteOptions> options();

  /** The lakehouse tables it reads. */
  List<String> reads();

  /** The positions in the plan of the tasks that it waits for directly. */
  List<Integer> after();

  /** Its stage, counted from 0. */
  int stage();

  /** Why no other task may run beside it, if so. */
  Optional<String> barrier();

  /** Its statements, with parameters substituted. */
  List<String> sql();

  List<Finding> findings();
}
