package io.tealrun.internal.expression;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.util.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused, and why. SparkRulesTest sets all that is allowed against Spark. */
class SparkExpressionTest {
  private static final Struct SCHEMA =
      new Struct(
          List.of(
              Field.of("i", Primitive.INTEGER),
              Field.of("f", Primitive.FLOAT),
              Field.of("s", Primitive.STRING),
              Field.of("d", Primitive.DATE),
              Field.of("ts", Primitive.TIMESTAMP),
              Field.of("wide", new DeltaType.Decimal(38, 18)),
              new Field(
                  "c",
                  Primitive.STRING,
                  true,
                  Map.of("__CHAR_VARCHAR_TYPE_STRING", TextNode.valueOf("char(3)"))),
              new Field(
                  "lower",
                  Primitive.STRING,
                  true,
                  Map.of("__COLLATIONS", Json.parse("{\"lower\": \"spark.UTF8_LCASE\"}")))));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      hash(i) > 0                  | function hash
      s = 1                        | = of VARCHAR and INTEGER
      f + i                        | + of FLOAT and INTEGER
      i / 2.0                      | / of DECIMAL
      wide * wide                  | * of DECIMAL(38,18)
      round(f, 1)                  | round of FLOAT
      f IN (1F, 2F)                | IN of FLOAT
      CAST(f AS STRING)            | cast of FLOAT to VARCHAR
      c = 'a'                      | CHAR(3)
      lower = 'a'                  | UTF8_LCASE
      s = 'a''b'                   | syntax at 'b'
      s = '${x}'                   | variable
      s LIKE 'a\\\\b'              | stray escape
      s RLIKE '(?i)a'              | regular expression
      s RLIKE 'a++'                | regular expression
      d > '2024-1-1'               | '2024-1-1' as a DATE
      d + INTERVAL 1 DAY           | INTERVAL
      date_format(ts, 'EEE')       | EEE
      date_trunc('day', ts)        | Europe/Paris
      ts > '2024-10-27 02:30:00'   | skip or repeat
      i >                          | ends too early
      """)
  void whatMayMeanSomethingElseIsRefusedByName(String spark, String part) {
    assertThatThrownBy(
            () -> SparkExpression.of(spark, new SparkExpression.Scope(SCHEMA, "Europe/Paris")))
        .isInstanceOf(UntranslatableException.class)
        .hasMessageContaining(part);
  }
}
