package io.tealrun;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The records of a JSON API, fetched by GET. The URL, headers and query values may use {@code
 * $params}. Immutable; {@link #toString} shows no header or query value.
 *
 * @param records the dotted path to the list of records in a page; empty if the page is the list
 * @param columns SQL types for top-level fields, in place of the ones found in the data
 */
public record RestSource(
    String url,
    String records,
    Paging paging,
    Map<String, String> headers,
    Map<String, String> query,
    Map<String, String> secretQuery,
    Map<String, String> columns,
    Limit pageLimit,
    Limit recordLimit)
    implements Source {

  /** What happens when there is more than a limit allows. */
  public enum Beyond {
    FAIL,
    STOP
  }

  /** The most pages or records to take. */
  public record Limit(long count, Beyond beyond) {
    public Limit {
      if (count < 1) {
        throw new TealrunException("A limit on pages or records must be at least 1.");
      }
    }
  }

  public RestSource {
    headers = Collections.unmodifiableMap(new LinkedHashMap<>(headers));
    query = Collections.unmodifiableMap(new LinkedHashMap<>(query));
    secretQuery = Collections.unmodifiableMap(new LinkedHashMap<>(secretQuery));
    columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
  }

  public static RestSource of(String url) {
    return new RestSource(
        url,
        "",
        Paging.linkHeader(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        new Limit(100_000, Beyond.FAIL),
        new Limit(1_000_000_000, Beyond.FAIL));
  }

  public RestSource records(String path) {
    return new RestSource(
        url, path, paging, headers, query, secretQuery, columns, pageLimit, recordLimit);
  }

  public RestSource paging(Paging style) {
    return new RestSource(
        url, records, style, headers, query, secretQuery, columns, pageLimit, recordLimit);
  }

  /** A header, which only the URL's own server is sent. */
  public RestSource header(String name, String value) {
    return new RestSource(
        url,
        records,
        paging,
        with(headers, name, value),
        query,
        secretQuery,
        columns,
        pageLimit,
        recordLimit);
  }

  public RestSource query(String name, String value) {
    return new RestSource(
        url,
        records,
        paging,
        headers,
        with(query, name, value),
        secretQuery,
        columns,
        pageLimit,
        recordLimit);
  }

  /** A query parameter, which only the URL's own server is sent. */
  public RestSource secretQuery(String name, String value) {
    return new RestSource(
        url,
        records,
        paging,
        headers,
        query,
        with(secretQuery, name, value),
        columns,
        pageLimit,
        recordLimit);
  }

  /** Casts a field to a SQL type. The column is there even if no record has the field. */
  public RestSource column(String name, String type) {
    return new RestSource(
        url,
        records,
        paging,
        headers,
        query,
        secretQuery,
        with(columns, name, type),
        pageLimit,
        recordLimit);
  }

  /** Fails if there are more pages. The default is 100,000. */
  public RestSource maxPages(long count) {
    return limited(new Limit(count, Beyond.FAIL), recordLimit);
  }

  /** Fails if there are more records. The default is a billion. */
  public RestSource maxRecords(long count) {
    return limited(pageLimit, new Limit(count, Beyond.FAIL));
  }

  /** Takes only the first pages. The task's result says if it stopped there. */
  public RestSource stopAfterPages(long count) {
    return limited(new Limit(count, Beyond.STOP), recordLimit);
  }

  /** Takes only the first records. The task's result says if it stopped there. */
  public RestSource stopAfterRecords(long count) {
    return limited(pageLimit, new Limit(count, Beyond.STOP));
  }

  private RestSource limited(Limit onPages, Limit onRecords) {
    return new RestSource(
        url, records, paging, headers, query, secretQuery, columns, onPages, onRecords);
  }

  private static Map<String, String> with(Map<String, String> map, String name, String value) {
    var copy = new LinkedHashMap<>(map);
    copy.put(name, value);
    return copy;
  }

  @Override
  public String toString() {
    return "RestSource[%s, records=%s, %s, headers=%s, query=%s]"
        .formatted(
            url.replaceAll("(?s)[?#].*", "").replaceAll("//[^/]*@", "//"),
            records,
            paging,
            headers.keySet(),
            query.keySet());
  }
}
