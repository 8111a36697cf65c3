package io.tealrun.internal.source;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A decimal of no declared size, or too wide a one. Its values decide the scale. */
final class UnsizedDecimal implements JdbcType {
  static final int USUAL_SCALE = 18;

  private final DecimalDigits digits = new DecimalDigits();

  @Override
  public String staged() {
    return "VARCHAR";
  }

  @Override
  public String loaded() {
    return digits.type(USUAL_SCALE);
  }

  @Override
  public @Nullable Object read(ResultSet row, int index) throws SQLException {
    BigDecimal value = row.getBigDecimal(index);
    if (value == null) {
      return null;
    }
    BigDecimal bare = value.stripTrailingZeros();
    if (!digits.add(bare)) {
      throw new UnloadableValueException(
          "the column needs "
              + digits.whole()
              + " digits before the point and "
              + digits.scale()
              + " after it, and a decimal has 38 in all");
    }
    return bare.toPlainString();
  }
}
