package io.tealrun.internal.sql;

import java.util.regex.Pattern;

/** Knows which of DuckDB's functions give the same under any collation. */
public final class TextFunctions {
  private static final Pattern COMPARE_NOTHING =
      Pattern.compile(
          "__cast|\\|\\||concat(_ws)?|format|printf|(char(acter)?_|array_|bit_|octet_)?length|len|strlen|cardinality"
              + "|substr(ing)?|left|right|[lr]pad|repeat|reverse|upper|lower|[ul]case|ascii|unicode|typeof|error"
              + "|md5|sha1|sha256|hex|encode|url_(en|de)code|(try_)?strptime|(to|from)_json|json(_\\w+)?|->>?"
              + "|row|struct_(pack|extract(_at)?|insert|update)|map(_keys|_values|_entries)?|unpivot_list"
              + "|(list|array)_(value|pack|extract|element|slice|concat|transform|filter|zip)|flatten"
              + "|count|first(_value)?|last(_value)?|nth_value|lag|lead|any_value|list|array_agg|string_agg|listagg"
              + "|"
              + Volatility.JAVA_FUNCTION
              + ".*");

  private TextFunctions() {}

  /** Whether a call with that many arguments compares no text. The name is in lower case. */
  public static boolean comparesNothing(String function, int arguments) {
    return COMPARE_NOTHING.matcher(function).matches()
        || (arguments == 1 && function.matches("[lr]?trim"));
  }
}
