package io.tealrun.internal.source;

import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.sql.Tokenizer.Rule;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;

/** SQL Server, with Azure SQL and Fabric's warehouses. Its sessions have no time zone. */
final class SqlServerDialect extends Dialect {
  private static final List<Rule> SYNTAX =
      List.of(
          new Rule(Kind.WORD, "\\[(?:[^\\]]++|]])*+]"),
          new Rule(
              Kind.WORD, "(?i)\\$(?:identity|rowguid|node_id|edge_id)\\b|\\$partition(?=\\.)"));

  SqlServerDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Rule> syntax() {
    return SYNTAX;
  }

  /** A plain varchar would keep 30 characters. */
  @Override
  String asText(String column) {
    return "CAST(" + column + " AS nvarchar(max))";
  }

  /**
   * Its finest step is 100 ns. The old datetime counts three-hundredths of a second, and one that
   * reads as .003 is compared with a parameter as .0033333.
   */
  @Override
  Duration cutAway(LocalDateTime loaded) {
    return Duration.ofNanos(endsInAThird(loaded) ? 333_400 : 900);
  }

  @Override
  LocalDateTime asCompared(LocalDateTime read, String databaseType) {
    return databaseType.equalsIgnoreCase("datetime") && endsInAThird(read)
        ? read.plusNanos(333_300)
        : read;
  }

  private static boolean endsInAThird(LocalDateTime time) {
    return time.get(ChronoField.NANO_OF_SECOND) % 10_000_000 == 3_000_000;
  }

  @Override
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    if (time.getOffset().equals(ZoneOffset.UTC)) {
      // A time without an offset is compared with a datetimeoffset as UTC, so this suits both.
      statement.setObject(index, time.toLocalDateTime());
    } else {
      super.bindInstant(statement, index, time);
    }
  }
}
