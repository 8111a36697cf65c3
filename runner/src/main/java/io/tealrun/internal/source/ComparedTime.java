package io.tealrun.internal.source;

import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The kind of time that a database's query compares a parameter with. */
enum ComparedTime {
  WALL_CLOCK,
  INSTANT,
  UNKNOWN;

  /** What the driver says of the parameter, or else the one kind that the result has. */
  static ComparedTime of(PreparedStatement statement, int index) {
    ComparedTime deduced = ofParameter(statement, index);
    return deduced == UNKNOWN ? ofResult(statement) : deduced;
  }

  private static ComparedTime ofParameter(PreparedStatement statement, int index) {
    try {
      ParameterMetaData parameters = statement.getParameterMetaData();
      int code = parameters.getParameterType(index);
      return code == Types.DATE ? WALL_CLOCK : ofType(parameters.getParameterTypeName(index), code);
    } catch (SQLException | RuntimeException undescribed) {
      return UNKNOWN;
    }
  }

  private static ComparedTime ofResult(PreparedStatement statement) {
    Set<ComparedTime> kinds = EnumSet.noneOf(ComparedTime.class);
    try {
      ResultSetMetaData result = statement.getMetaData();
      for (int i = 1; result != null && i <= result.getColumnCount(); i++) {
        kinds.add(ofType(result.getColumnTypeName(i), result.getColumnType(i)));
      }
    } catch (SQLException undescribed) {
      return UNKNOWN;
    }
    kinds.remove(UNKNOWN);
    return kinds.size() == 1 ? kinds.iterator().next() : UNKNOWN;
  }

  /** Drivers give several types that have a zone the code of one that has none. */
  static ComparedTime ofType(String typeName, int code) {
    String name = typeName.toLowerCase(Locale.ROOT);
    if (code == Types.TIMESTAMP_WITH_TIMEZONE
        || name.matches("timestamp_?l?tz|datetimeoffset|timestamp.* with (local )?time zone")) {
      return INSTANT;
    }
    return code == Types.TIMESTAMP || name.matches("(small)?datetime2?") ? WALL_CLOCK : UNKNOWN;
  }
}
