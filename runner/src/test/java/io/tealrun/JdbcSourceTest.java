package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcSourceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://db/shop?user=a@b&password=pw | jdbc:postgresql://db/shop",
        "jdbc:mysql://me:p@w?@db:3306/shop | jdbc:mysql://db:3306/shop",
        "jdbc:sqlserver://db;password={p;w};databaseName=shop | jdbc:sqlserver://db;databaseName=shop",
        "jdbc:oracle:thin:me/pw@db:1521/shop | jdbc:oracle:thin:db:1521/shop",
        "jdbc:db2://db:50000/shop:password=pw; | jdbc:db2://db:50000/shop"
      })
  void itsTextSaysWhereWithoutCredentials(String url, String shown) {
    assertThat(JdbcSource.of(url, "SELECT 1").password("pw")).hasToString(shown + ": SELECT 1");
  }
}
