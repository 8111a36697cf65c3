package io.tealrun.internal.plan;

import io.tealrun.internal.read.Sessions;
import io.tealrun.internal.read.TableName;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Reads what tasks touch from their SQL. Needs no data. One thread uses it, and closes it. */
public final class Footprints implements AutoCloseable {
  public Footprints(Sessions sessions) {}

  /** A task's statements, whose own objects end with it. */
  public Footprint ofTask(List<Statement> statements, Optional<TableName> writes) {
    return Footprint.opaque("its SQL has not been read");
  }

  @Override
  public void close() {}
}
