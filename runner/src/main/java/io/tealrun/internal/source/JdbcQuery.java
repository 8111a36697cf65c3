package io.tealrun.internal.source;

import io.tealrun.QueryException;
import io.tealrun.RawSql;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database's query with a placeholder for each {@code $name}, and the values to bind. */
final class JdbcQuery {
  private static final String PLACE = "The database query";
  private static final Pattern REFERENCE = Pattern.compile("(?<!\\$)\\$\\{?([A-Za-z_]\\w*)");

  private final StringBuilder sql = new StringBuilder();
  private final List<@Nullable Object> values = new ArrayList<>();
  private final boolean postgres;

  JdbcQuery(String query, Map<String, @Nullable Object> params, boolean postgres) {
    this.postgres = postgres;
    if (!postgres && !query.contains("$")) {
      sql.append(query); // Its dialect may quote in ways that the tokenizer does not know.
      return;
    }
    for (Token token : Tokenizer.tokenize(PLACE, query)) {
      switch (token.kind()) {
        case PARAMETER -> placeholder(token.text().replaceAll("[${}]", ""), params);
        case STRING, ESCAPE_STRING, QUOTED_NAME -> sql.append(withoutParameters(token, params));
        // PostgreSQL's driver reads ?? as the operator ?.
        default -> sql.append(postgres && token.is("?") ? "??" : token.text());
      }
    }
  }

  List<@Nullable Object> values() {
    return Collections.unmodifiableList(values);
  }

  String sql() {
    return sql.toString();
  }

  private static String withoutParameters(Token quoted, Map<String, @Nullable Object> params) {
    Matcher reference = REFERENCE.matcher(quoted.text());
    while (reference.find()) {
      if (params.containsKey(reference.group(1))) {
        throw new QueryException(
            PLACE
                + " has $"
                + reference.group(1)
                + " inside quotes. It is bound as a value, so write it without them.");
      }
    }
    return quoted.text();
  }

  private void placeholder(String name, Map<String, @Nullable Object> params) {
    if (!params.containsKey(name)) {
      throw new QueryException(
          PLACE
              + " uses $"
              + name
              + ", which has no value."
              + Suggestions.didYouMean(name, params.keySet())
              + " Pass --param "
              + name
              + "=…");
    }
    Object value = params.get(name);
    if (value instanceof Collection<?> list && !list.isEmpty()) {
      sql.append('(').append(String.join(", ", Collections.nCopies(list.size(), "?"))).append(')');
      values.addAll(list);
    } else if (value instanceof Collection || value instanceof Map || value instanceof RawSql) {
      throw new QueryException(
          PLACE + " cannot bind $" + name + ". Give it one value, or a list of at least one.");
    } else {
      sql.append('?');
      values.add(value);
    }
  }

  void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value == null) {
        statement.setNull(i + 1, Types.NULL);
      } else if (postgres && value instanceof String) {
        // Untyped, as a quoted literal is, so that it compares with a uuid or an enum too.
        statement.setObject(i + 1, value, Types.OTHER);
      } else {
        statement.setObject(i + 1, standard(value));
      }
    }
  }

  /** The value as one of the types that JDBC requires drivers to take. */
  private static Object standard(Object value) {
    if (value instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC);
    } else if (value instanceof ZonedDateTime time) {
      return time.toOffsetDateTime();
    }
    return value instanceof BigInteger number ? new BigDecimal(number) : value;
  }
}
