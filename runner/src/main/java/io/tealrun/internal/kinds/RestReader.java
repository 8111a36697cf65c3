package io.tealrun.internal.kinds;

import io.tealrun.Paging;
import io.tealrun.RestSource;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.config.YamlValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.regex.Pattern;

/** Reads the keys of a rest task. */
final class RestReader {
  static final List<String> KEYS =
      List.of(
          "url",
          "records",
          "paging",
          "ignore_total",
          "headers",
          "query",
          "secret_query",
          "columns",
          "max_pages",
          "max_records",
          "stop_after_pages",
          "stop_after_records");
  private static final Pattern FIRST_PAGE = Pattern.compile("[0-9]{1,9}");

  private RestReader() {}

  static RestSource read(YamlMap task) {
    RestSource api =
        RestSource.of(task.require("url", "Give the address of the first page.").template());
    api = task.set(api, "records", YamlValue::freeText, RestSource::records);
    api = task.set(api, "paging", RestReader::paging, RestSource::paging);
    api = task.flag("ignore_total") ? api.ignoreTotal() : api;
    api = task.addEntries("headers", YamlValue::template, api, RestSource::header);
    api = task.addEntries("query", YamlValue::template, api, RestSource::query);
    api = task.addEntries("secret_query", YamlValue::template, api, RestSource::secretQuery);
    api = task.addEntries("columns", YamlValue::template, api, RestSource::column);
    api = limited(task, "pages", api::maxPages, api::stopAfterPages).orElse(api);
    return limited(task, "records", api::maxRecords, api::stopAfterRecords).orElse(api);
  }

  private static Optional<RestSource> limited(
      YamlMap task,
      String unit,
      LongFunction<RestSource> failing,
      LongFunction<RestSource> stopping) {
    Optional<YamlValue> max = task.get("max_" + unit);
    Optional<YamlValue> stop = task.get("stop_after_" + unit);
    if (max.isPresent() && stop.isPresent()) {
      throw stop.get().error("Give max_" + unit + " or stop_after_" + unit + ", not both.");
    }
    return max.isPresent()
        ? max.map(count -> failing.apply(count.positiveInt()))
        : stop.map(count -> stopping.apply(count.positiveInt()));
  }

  private static Paging paging(YamlValue value) {
    if (!value.isMap()) {
      return value.choice(Map.of("link_header", Paging.linkHeader(), "none", Paging.none()));
    }
    YamlMap paging = value.map();
    paging.allowOnly(List.of("next_url", "cursor", "param", "page", "first", "offset"));
    if (paging.get("next_url").isPresent()) {
      return Paging.nextUrl(style(paging, "next_url"));
    } else if (paging.get("cursor").isPresent()) {
      return Paging.cursor(
          style(paging, "cursor", "param"),
          paging.require("param", "Name the query parameter that takes the cursor.").template());
    } else if (paging.get("page").isPresent()) {
      // No default: starting at 1 where the API starts at 0 would lose a page without a sign.
      YamlValue first = paging.require("first", "Say whether the first page is 0 or 1.");
      if (!first.matches(FIRST_PAGE)) {
        throw first.mustBe("a whole number");
      }
      return Paging.page(style(paging, "page", "first"), Integer.parseInt(first.text()));
    }
    return Paging.offset(style(paging, "offset"));
  }

  private static String style(YamlMap paging, String... keys) {
    String text =
        paging.require(keys[0], "Paging needs next_url, cursor, page or offset.").template();
    paging.allowOnly(List.of(keys), key -> "'" + key + "' does not go with " + keys[0] + ".");
    return text;
  }
}
