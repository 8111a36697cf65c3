package io.tealrun.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuggestionsTest {
  private static final List<String> KNOWN = List.of("mode", "merge", "params");

  @ParameterizedTest
  @CsvSource({"mdoe,mode", "MODE,mode", "param,params", "marge,merge"})
  void suggestsTheClosestName(String wrong, String meant) {
    assertThat(Suggestions.didYouMean(wrong, KNOWN)).isEqualTo(" Did you mean '" + meant + "'?");
  }

  @Test
  void saysNothingWhenNoneIsClose() {
    assertThat(Suggestions.didYouMean("table", KNOWN)).isEmpty();
  }
}
