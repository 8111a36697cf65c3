package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.delta.DeltaTable;
import java.util.Optional;

/** The one write path: from a request to a commit, running it again if the table moved under it. */
public record TableWriter(Sessions sessions) {
  public WriteResult write(WriteRequest request) {
    request.origin().beforeWrite().accept(request);
    WriteResult result = Conflicts.rerun(request.table().toString(), () -> attempt(request));
    if (result.committed() && request.options().mode() == Mode.APPEND) {
      new Upkeep(sessions).compactIfDue(request.table());
    }
    return result;
  }

  private Optional<WriteResult> attempt(WriteRequest request) {
    DeltaTable table = sessions.lakehouse().tableToWrite(request.table());
    try (LakehouseSession session = sessions.open(request.origin().baseFolder());
        var staging = new Staging(table, session, sessions.lakehouse().stores().transfers())) {
      request.origin().reads().ifPresent(session.snapshots()::inherit);
      return new WriteAttempt(request, table, session, staging).run();
    }
  }
}
