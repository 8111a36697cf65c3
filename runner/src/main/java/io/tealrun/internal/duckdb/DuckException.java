package io.tealrun.internal.duckdb;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Statement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An error from DuckDB that has not yet been traced to a place in the user's SQL. */
public final class DuckException extends QueryException {
  private static final Pattern EXCERPT =
      Pattern.compile("\\s*\\nLINE (\\d+): .*\\n *\\^+\\s*$", Pattern.UNIX_LINES);
  private static final Pattern MISSING_TABLE =
      Pattern.compile(
          "Catalog Error: Table with name (?:\"(.+?)\" does not exist because|(.+?) does not exist!)");

  private static final Pattern MEMORY_AS_CONVERSION =
      Pattern.compile(
          "Conversion Error: Error while reading file \".*\": : ((?:could not|failed to) [a-z ]+ of size [\\w. ]+\\([\\w./ ]+ used\\))");

  private static final String OUT_OF_MEMORY = "Out of Memory Error";
  private static final String NO_SPACE = "No space left on device for what does not fit in memory";

  DuckException(SQLException cause) {
    super(plainly(String.valueOf(cause.getMessage())), cause);
  }

  /** DuckDB reports a disk too full to spill to as a lack of memory, and that as a failed cast. */
  private static String plainly(String message) {
    Matcher memory = MEMORY_AS_CONVERSION.matcher(message);
    if (memory.lookingAt()) {
      return "Out of Memory Error: " + memory.group(1) + ". Raise the memory limit.";
    }
    return message.startsWith("Out of Memory Error: failed to offload data block")
        ? NO_SPACE
            + ", or max_temp_directory_size is reached. Free space in "
            + System.getProperty("java.io.tmpdir")
            + ", set java.io.tmpdir to a larger disk, or raise the memory limit."
        : message;
  }

  /** The table that DuckDB could not find, if that is the error. */
  public Optional<String> missingTable() {
    Matcher missing = MISSING_TABLE.matcher(text());
    return missing.find()
        ? Optional.of(requireNonNullElse(missing.group(1), missing.group(2)))
        : Optional.empty();
  }

  /** The error at its line in a statement, which must have begun on the first line of what ran. */
  public TealrunException at(Statement statement) {
    return at(statement, EXCERPT.matcher(text()).replaceFirst(""));
  }

  /** As {@link #at(Statement)}, in other words than DuckDB's. */
  public TealrunException at(Statement statement, String problem) {
    Matcher excerpt = EXCERPT.matcher(text());
    List<String> lines = statement.text().lines().toList();
    int line = excerpt.find() ? Integer.parseInt(excerpt.group(1)) - 1 : lines.size();
    int offset = line < lines.size() ? line : 0;
    // The line itself is not shown, because a parameter may have put a secret in it.
    return withMessage(
        statement.source() + ":" + (statement.line() + offset) + ": " + problem.strip(), null);
  }

  @Override
  public QueryException withMessage(String message, @Nullable Throwable cause) {
    return isOutOfRoom()
        ? new OutOfRoomException(message, cause)
        : new QueryException(message, cause);
  }

  private String text() {
    return String.valueOf(getMessage());
  }

  public boolean isOutOfMemory() {
    return text().contains(OUT_OF_MEMORY);
  }

  private boolean isOutOfRoom() {
    return isOutOfMemory() || text().startsWith(NO_SPACE);
  }

  /**
   * Whether an error, which may have been given its place since, is for want of memory or of disk
   * to spill to.
   */
  public static boolean lacksRoom(QueryException error) {
    return error instanceof OutOfRoomException
        || (error instanceof DuckException own && own.isOutOfRoom());
  }

  /** What a lack of room becomes in other words, so that it need not be told by them. */
  private static final class OutOfRoomException extends QueryException {
    OutOfRoomException(String message, @Nullable Throwable cause) {
      super(message, cause);
    }

    @Override
    public OutOfRoomException withMessage(String message, @Nullable Throwable cause) {
      return new OutOfRoomException(message, cause);
    }
  }
}
