package io.tealrun;

import java.util.List;
import java.util.Optional;

/** Finds where statements end, by the rules for strings and comments that running them follows. */
public final class SqlScript {
  private SqlScript() {}

  /** A statement without its semicolon, and the line of the script on which it starts. */
  public record Part(int line, String sql) {}

  /**
   * The statements of a script. A DROP TABLE stays in one part with everything up to the CREATE
   * TABLE that replaces it, since they are one overwrite. Fails if the script leaves a quote or a
   * comment open.
   */
  public static List<Part> split(String script) {
    return Runner.get().split(script);
  }

  /**
   * A warning for each view, sequence or other object that the script seems to store, but does not.
   */
  public static List<String> warnings(String script) {
    return Runner.get().warnings(script);
  }

  /** Whether the script seems to hold a credential, such as a signed URL or a CREATE SECRET. */
  public static boolean mayHoldCredential(String script) {
    return Runner.get().mayHoldCredential(script);
  }

  /** Whether no statement, quote or comment is left open. */
  public static boolean isComplete(String script) {
    return Runner.get().isComplete(script);
  }

  /**
   * The schema that a statement names, if it is {@code USE schema}. See {@link Tealrun#useSchema}.
   */
  public static Optional<String> schemaUsedBy(String statement) {
    return Runner.get().schemaUsedBy(statement);
  }
}
