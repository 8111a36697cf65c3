package io.tealrun.internal.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TealrunException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest {
  @Test
  void splitsAFileAsPeopleSaveIt() {
    String script = "\uFEFF-- a; b\r\nSELECT 1;;\r\n/* c; /* d; */ */\r\nSELECT\r\n2;\r\n-- end";
    assertThat(Statement.split("f", script))
        .containsExactly(new Statement("f", 2, "SELECT 1"), new Statement("f", 4, "SELECT\r\n2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'a'';'", "\"a\"\";\"", "E'\\';'", "'\\'", "$$;$$", "$t$;$$;$t$", "E'a'\n'\\';'"})
  void aQuotedTokenIsWhole(String quoted) {
    List<Statement> script = Statement.split("f", quoted + ";x");
    assertThat(script).extracting(Statement::text).containsExactly(quoted, "x");
    assertThat(script.get(0).tokens()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'a", "\"a", "E'a\\'", "$$a", "/* /* */"})
  void namesTheLineOfWhatIsNeverClosed(String open) {
    assertThatThrownBy(() -> Statement.split("f", "SELECT\n" + open + "\n"))
        .isInstanceOf(TealrunException.class)
        .hasMessageStartingWith("f:2 opens");
  }

  @Test
  void tokensJoinToTheText() {
    String sql = "SELECT é_${y}, a$b, 1.5e3, $1, 😀 -- x\n";
    List<Token> tokens = Tokenizer.tokenize("f", sql);
    assertThat(tokens.stream().map(Token::text).collect(joining())).isEqualTo(sql);
    assertThat(tokens).extracting(Token::text).contains("é_", "${y}", "a$b", "1.5e3");
  }
}
