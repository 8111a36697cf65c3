package io.tealrun.internal.files;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.formats.FileFormat;
import io.tealrun.internal.formats.ZipMembers;
import io.tealrun.internal.sql.FileArgument.Option;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.util.Digest;
import java.util.List;
import java.util.stream.Stream;

/**
 * Spells a reader's call so that it takes its files and options from a plan. The plan is in a
 * variable that is named after the call's arguments; while there is none, the call asks for it.
 */
final class CheckedCalls {
  static final String REQUEST = "READ";
  static final String VARIABLE = "tealrun__read_";
  static final String HIVE = "hive_partitioning";

  private CheckedCalls() {}

  /**
   * @param paths the SQL of the first argument, on one line
   * @param constant whether that is the same whenever the call is bound
   */
  static String of(
      FileFormat format,
      String function,
      FileCopies.Need need,
      String paths,
      boolean constant,
      List<Option> options) {
    String stated =
        options.stream()
            .map(option -> string(option.name()) + ", " + oneLine(option.value()))
            .collect(joining(", "));
    // In a struct, CREATE MACRO would take the name of a parameter for its value.
    String call =
        "json_object('function', %s, 'need', '%s', 'options', json_object(%s)"
            .formatted(string(function), need, stated);
    // A long list of paths is not repeated for each option.
    String key =
        "md5(%s, 'paths', %s))".formatted(call, constant ? string(Digest.of(paths)) : paths);
    String plan = "struct_extract(getvariable('" + VARIABLE + "' || " + key + "), ";
    var sql = new StringBuilder(format.reader());
    sql.append(
        "(coalesce(%s'files'), error('tealrun wants %s ' || hex(%s, 'key', %s, 'paths', %s))))"
            .formatted(plan, REQUEST, call, key, paths));
    for (String option :
        Stream.concat(format.plannedOptions().stream(), Stream.of(HIVE)).toList()) {
      sql.append(", ")
          .append(option)
          .append(" := ")
          .append(plan)
          .append(string(option))
          .append(')');
    }
    for (Option option : options) {
      if (format.passesOn(option.name())
          && !option.name().equals(HIVE)
          && !option.name().equals(CopiedColumns.OPTION)
          && !option.name().equals(ZipMembers.OPTION)) {
        sql.append(", ")
            .append(identifier(option.name()))
            .append(" := ")
            .append(oneLine(option.value()));
      }
    }
    return sql.append(')').toString();
  }

  /** The tokens without the comments and line breaks between them. */
  static String oneLine(List<Token> tokens) {
    var text = new StringBuilder();
    for (int i = 0; i < tokens.size(); i++) {
      boolean apart = i > 0 && tokens.get(i).offset() > tokens.get(i - 1).end();
      // DuckDB joins two strings only across a line break.
      boolean continued =
          apart
              && tokens.get(i).kind() == Token.Kind.STRING
              && tokens.get(i - 1).kind() == Token.Kind.STRING;
      text.append(continued ? " || " : apart ? " " : "").append(tokens.get(i).text());
    }
    return text.toString();
  }
}
