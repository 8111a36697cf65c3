package io.tealrun;

import java.net.URL;
import java.util.Map;

/**
 * The records of a JSON API, fetched by GET. The URL, headers and query values may use {@code
 * $params}. Immutable; {@link #toString} shows no header or query value.
 */
public final class RestSource extends ImmutableValue<RestSource> implements Source {
  /** What happens when there is more than a limit allows. */
  public enum Beyond {
    FAIL,
    STOP
  }

  /** The most pages or records to take. */
  public record Limit(long count, Beyond beyond) {
    public Limit {
      if (count < 1) {
        throw new InvalidPipelineException("A limit on pages or records must be at least 1.");
      }
    }
  }

  private static final Attribute<String> URL = new Attribute<>("url");
  private static final Attribute<String> RECORDS = new Attribute<>("records", "");
  private static final Attribute<Paging> PAGING = new Attribute<>("paging", Paging.linkHeader());
  private static final Attribute<Map<String, String>> HEADERS =
      new Attribute<>("headers", Map.of());
  private static final Attribute<Map<String, String>> QUERY = new Attribute<>("query", Map.of());
  private static final Attribute<Map<String, String>> SECRET_QUERY =
      new Attribute<>("secretQuery", Map.of());
  private static final Attribute<Map<String, String>> COLUMNS =
      new Attribute<>("columns", Map.of());
  private static final Attribute<Limit> PAGE_LIMIT =
      new Attribute<>("pageLimit", new Limit(100_000, Beyond.FAIL));
  private static final Attribute<Limit> RECORD_LIMIT =
      new Attribute<>("recordLimit", new Limit(1_000_000_000, Beyond.FAIL));

  private static final Attribute<Boolean> IGNORES_TOTAL = new Attribute<>("ignoresTotal", false);

  private RestSource(Map<Attribute<?>, Object> values) {
    super(values, RestSource::new);
  }

  public static RestSource of(String url) {
    return new RestSource(Map.of()).with(URL, url);
  }

  public String url() {
    return get(URL);
  }

  /** The dotted path to the list of records in a page; by default, the page is the list. */
  public RestSource records(String path) {
    return with(RECORDS, path);
  }

  public String records() {
    return get(RECORDS);
  }

  public RestSource paging(Paging style) {
    return with(PAGING, style);
  }

  public Paging paging() {
    return get(PAGING);
  }

  /** A header, which only the URL's own server is sent. */
  public RestSource header(String name, String value) {
    return withEntry(HEADERS, name, value);
  }

  public Map<String, String> headers() {
    return get(HEADERS);
  }

  public RestSource query(String name, String value) {
    return withEntry(QUERY, name, value);
  }

  public Map<String, String> query() {
    return get(QUERY);
  }

  /** A query parameter, which only the URL's own server is sent. */
  public RestSource secretQuery(String name, String value) {
    return withEntry(SECRET_QUERY, name, value);
  }

  public Map<String, String> secretQuery() {
    return get(SECRET_QUERY);
  }

  /** Casts a top-level field to a SQL type. The column is there even if no record has the field. */
  public RestSource column(String name, String type) {
    return withEntry(COLUMNS, name, type);
  }

  public Map<String, String> columns() {
    return get(COLUMNS);
  }

  /** Fails if there are more pages. The default is 100,000. */
  public RestSource maxPages(long count) {
    return with(PAGE_LIMIT, new Limit(count, Beyond.FAIL));
  }

  /** Takes only the first pages. The task's result says if it stopped there. */
  public RestSource stopAfterPages(long count) {
    return with(PAGE_LIMIT, new Limit(count, Beyond.STOP));
  }

  public Limit pageLimit() {
    return get(PAGE_LIMIT);
  }

  /** Fails if there are more records. The default is a billion. */
  public RestSource maxRecords(long count) {
    return with(RECORD_LIMIT, new Limit(count, Beyond.FAIL));
  }

  /** Takes only the first records. The task's result says if it stopped there. */
  public RestSource stopAfterRecords(long count) {
    return with(RECORD_LIMIT, new Limit(count, Beyond.STOP));
  }

  public Limit recordLimit() {
    return get(RECORD_LIMIT);
  }

  /** Loads the pages even if they end below the total of records or pages that the API states. */
  public RestSource ignoreTotal() {
    return with(IGNORES_TOTAL, true);
  }

  public boolean ignoresTotal() {
    return get(IGNORES_TOTAL);
  }

  @Override
  public String toString() {
    String address = url().replaceAll("(?s)[?#].*", "").replaceAll("//[^/]*@", "//");
    return "RestSource[%s, records=%s, %s, headers=%s, query=%s]"
        .formatted(address, records(), paging(), headers().keySet(), query().keySet());
  }
}
