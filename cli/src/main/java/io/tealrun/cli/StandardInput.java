package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** What a command reads: a person's terminal, or else a pipe or a file. */
interface StandardInput {
  InputStream stream();

  default boolean isTerminal() throws IOException {
    return false;
  }

  /** Opens the terminal, which the caller closes. Prompts stay out of redirected results. */
  default Terminal terminal() throws IOException {
    return TerminalBuilder.builder()
        .system(true)
        .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
        .dumb(true)
        .build();
  }

  default String readAll() {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(stream().readAllBytes())).toString();
    } catch (CharacterCodingException e) {
      throw new TealrunException("Standard input is not UTF-8. Save the script as UTF-8.", e);
    } catch (IOException e) {
      throw new TealrunException("Cannot read standard input: " + e.getMessage(), e);
    }
  }

  static StandardInput ofProcess() {
    return new StandardInput() {
      @Override
      public InputStream stream() {
        return System.in;
      }

      @Override
      public boolean isTerminal() throws IOException {
        return TerminalProvider.load("jni").isSystemStream(SystemStream.Input);
      }
    };
  }
}
