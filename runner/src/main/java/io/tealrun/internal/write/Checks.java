package io.tealrun.internal.write;

import io.tealrun.internal.delta.DataFile;
import java.util.List;
import java.util.function.Supplier;

/** Runs a write's checks on its staged files. */
record Checks(WriteRequest request, Rewrite rewrite, Staged staged) {
  /** {@code tableAfter} gives the files that the table would have; it is asked only if needed. */
  void run(Supplier<List<DataFile>> tableAfter) {
    if (request.options().checks().isEmpty()) {
      return;
    }
    String result = rewrite.view(staged.result());
    rewrite
        .session()
        .followUp(
            rewrite.sql("CREATE TEMP VIEW " + WriteRequest.RESULT + " AS FROM " + result),
            rewrite.session().duckdb()::keep);
    request
        .checks()
        .run(
            new RowChecks.Subject(
                rewrite.session(),
                rewrite.definition().columns(),
                staged.queryRows(),
                () -> rewrite.view(tableAfter.get())),
            "Nothing was committed to " + rewrite.table().name() + ".");
  }
}
