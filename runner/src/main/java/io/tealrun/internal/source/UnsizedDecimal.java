package io.tealrun.internal.source;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A decimal of no declared size, or too wide a one. Its values decide the scale. */
final class UnsizedDecimal implements JdbcType {
  static final int MAX_DIGITS = 38;

  /** Used whenever the values allow, so that one load's type suits the next load too. */
  private static final int USUAL_SCALE = 18;

  private int whole;
  private int fraction;

  @Override
  public String staged() {
    return "VARCHAR";
  }

  @Override
  public String loaded() {
    return "DECIMAL(38," + Math.max(fraction, Math.min(USUAL_SCALE, MAX_DIGITS - whole)) + ")";
  }

  @Override
  public @Nullable Object read(ResultSet row, int index) throws SQLException {
    BigDecimal value = row.getBigDecimal(index);
    if (value == null) {
      return null;
    }
    BigDecimal bare = value.stripTrailingZeros();
    whole = Math.max(whole, bare.signum() == 0 ? 0 : bare.precision() - bare.scale());
    fraction = Math.max(fraction, bare.scale());
    if (whole + fraction > MAX_DIGITS) {
      throw new ArithmeticException(
          "the column needs "
              + whole
              + " digits before the point and "
              + fraction
              + " after it, and a decimal has 38 in all");
    }
    return bare.toPlainString();
  }
}
