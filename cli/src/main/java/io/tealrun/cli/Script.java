package io.tealrun.cli;

import io.tealrun.SqlScript;
import io.tealrun.Tealrun;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Runs statements one by one and prints each result, until one fails. */
record Script(Tealrun con, Output output, Host host, UnaryOperator<String> rewrite) {
  private static final Pattern PLACE = Pattern.compile("^SQL:(\\d+)");

  void run(String text) throws IOException {
    for (SqlScript.Part statement : SqlScript.split(text)) {
      try {
        Optional<String> schema = SqlScript.schemaUsedBy(statement.sql());
        if (schema.isPresent()) {
          con.useSchema(schema.get());
        } else {
          output.print(con.sql(rewrite.apply(statement.sql())));
        }
      } catch (TealrunException e) {
        throw placedInScript(e, statement.line());
      }
    }
    SqlScript.warnings(text).forEach(host::warn);
  }

  /** An error counts lines from the start of its own statement. */
  private static TealrunException placedInScript(TealrunException error, int firstLine) {
    return error.withMessage(
        PLACE
            .matcher(String.valueOf(error.getMessage()))
            .replaceFirst(place -> "SQL:" + (firstLine - 1 + Integer.parseInt(place.group(1)))),
        error);
  }
}
