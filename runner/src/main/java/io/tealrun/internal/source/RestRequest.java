package io.tealrun.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.Paging;
import io.tealrun.RestSource;
import io.tealrun.TealrunException;
import io.tealrun.internal.http.ApiEndpoint;
import io.tealrun.internal.http.WebAddress;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.util.Secrets;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts parameters into a source's URL, headers and query. Errors never show a value. */
final class RestRequest {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$|\\$([A-Za-z_]\\w*)|\\$\\{([A-Za-z_]\\w*)}");

  private final Map<String, @Nullable Object> params;

  private RestRequest(Map<String, @Nullable Object> params) {
    this.params = params;
  }

  static ApiEndpoint resolve(RestSource source, Map<String, @Nullable Object> params) {
    var request = new RestRequest(params);
    WebAddress address = WebAddress.parse(request.url(source.url()));
    for (var entry : request.values(source.query()).entrySet()) {
      address = address.withQuery(entry.getKey(), entry.getValue());
    }
    return new ApiEndpoint(
        address,
        request.values(source.headers()),
        request.values(source.secretQuery()),
        source.paging() instanceof Paging.Cursor cursor ? Set.of(cursor.parameter()) : Set.of(),
        Secrets::appearIn);
  }

  /** A parameter at the very start is a base URL. Any other is one path segment or value. */
  private String url(String template) {
    return fill("The URL", template, (offset, text) -> offset == 0 ? text : encoded(text));
  }

  private static String encoded(String text) {
    if (text.equals(".") || text.equals("..")) {
      throw new TealrunException("A parameter in a URL cannot be '.' or '..'.");
    }
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private Map<String, String> values(Map<String, String> templates) {
    Map<String, String> values = new LinkedHashMap<>();
    templates.forEach(
        (name, template) ->
            values.put(name, fill("'" + name + "'", template, (offset, text) -> text)));
    return values;
  }

  private String fill(String place, String template, BiFunction<Integer, String, String> spelling) {
    return REFERENCE
        .matcher(template)
        .replaceAll(
            match -> {
              if (Secrets.cover(template, match.start())) {
                return Matcher.quoteReplacement(match.group());
              }
              String name = match.group(1) != null ? match.group(1) : match.group(2);
              return Matcher.quoteReplacement(
                  name == null ? "$" : spelling.apply(match.start(), text(place, name)));
            });
  }

  private String text(String place, String name) {
    if (!params.containsKey(name)) {
      // The name is left out: it could be the tail of a secret that holds a dollar sign.
      throw new TealrunException(
          place
              + " uses a $parameter that has no value."
              + Suggestions.didYouMean(name, params.keySet())
              + " Pass it with --param, or write $$ for a dollar sign.");
    }
    Object value = params.get(name);
    if (value == null || value instanceof Collection || value instanceof Map) {
      throw new TealrunException(place + " cannot use $" + name + ": it is null, a list or a map.");
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((TemporalAccessor) value);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
