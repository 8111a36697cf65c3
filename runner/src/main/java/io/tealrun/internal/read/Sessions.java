package io.tealrun.internal.read;

import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/** What all sessions of one connection have in common. Threads may share it. */
public record Sessions(
    Database database,
    Lakehouse lakehouse,
    SharedObjects shared,
    ScanProbe probe,
    Footers footers,
    OptionalInt compactAfter) {
  public static Sessions start(
      Database.Settings settings, Lakehouse lakehouse, OptionalInt compactAfter) {
    var database = new Database(settings);
    try (Session session = database.session()) {
      session.execute(RelativePaths.CREATE_MACRO);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    return new Sessions(
        database,
        lakehouse,
        new SharedObjects(),
        new ScanProbe(database.scratch()),
        new Footers(),
        compactAfter);
  }

  /** Opens a session, which the caller closes. Relative paths start at {@code baseFolder}. */
  public LakehouseSession open(Optional<Path> baseFolder) {
    Session session = database.session();
    try {
      return new LakehouseSession(this, session, baseFolder);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }
}
