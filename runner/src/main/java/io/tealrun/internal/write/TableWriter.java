package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.WriteResult;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.read.LakehouseSession;
import io.tealrun.internal.read.Sessions;
import java.util.Optional;

/** The one write path: from a request to a commit, running it again if the table moved under it. */
public record TableWriter(Sessions sessions) {
  private static final int MAX_RUNS = 10;

  public WriteResult write(WriteRequest request) {
    for (int run = 1; run <= MAX_RUNS; run++) {
      Optional<WriteResult> result;
      DeltaTable table = sessions.lakehouse().tableToWrite(request.table());
      try (LakehouseSession session = sessions.open(request.baseFolder());
          var staging = new Staging(table, session, sessions.lakehouse().stores().transfers())) {
        result = new WriteAttempt(request, table, session, staging).run();
      }
      if (result.isPresent()) {
        return result.get();
      }
      Conflicts.pause(run);
    }
    throw new TealrunException(
        "Other writers changed "
            + request.table()
            + " during each of "
            + MAX_RUNS
            + " runs of this task, which depends on it. Nothing was committed. Run it again, or schedule the writers apart.");
  }
}
