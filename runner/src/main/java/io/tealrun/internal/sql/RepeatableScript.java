package io.tealrun.internal.sql;

import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.Query;
import io.tealrun.internal.sql.ParsedStatement.SetVariable;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells which scripts can be run a second time, because they change nothing outside a session. */
public final class RepeatableScript {
  private RepeatableScript() {}

  public static boolean canRunAgain(List<ParsedStatement> script) {
    Set<String> made = new HashSet<>();
    for (ParsedStatement statement : script) {
      if (statement instanceof Create create && isLocal(create)) {
        // With IF NOT EXISTS, the name may go on meaning a table of the connection.
        if (!create.ifNotExists()) {
          made.add(Names.key(create.target()));
        }
      } else if (!(statement instanceof Change
          ? made.contains(Names.key(statement.target()))
          : isHarmless(statement))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isLocal(Create create) {
    return (create instanceof CreateObject object ? object.name() : create.target()).size() == 1
        && !(create instanceof CreateObject other && other.type().startsWith("PERSISTENT"));
  }

  private static boolean isHarmless(ParsedStatement statement) {
    return statement instanceof Query
        || statement instanceof SetVariable
        || statement instanceof Setting
        || (statement instanceof Drop && statement.target().size() == 1)
        || statement.keyword().equalsIgnoreCase("LOAD");
  }
}
