package io.tealrun.internal.source;

import io.tealrun.Mode;
import io.tealrun.RestSource;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.http.ApiEndpoint;
import io.tealrun.internal.http.HttpDownloader;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.StoredText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fetches a REST API's records into a file that DuckDB reads. */
final class RestLoader implements SourceLoader {
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

  private final RestSource source;
  private final ApiEndpoint api;
  private final @Nullable Target target;
  private Optional<String> notice = Optional.empty();

  RestLoader(RestSource source, Map<String, @Nullable Object> params, @Nullable Target target) {
    this.source = source;
    this.api = RestRequest.resolve(source, params);
    this.target = target;
  }

  @Override
  public String kind() {
    return "rest";
  }

  @Override
  public String load(LakehouseSession session, String table) {
    // ApiEndpoint has refused plain http for anything that carries credentials.
    try (var http =
        new HttpDownloader(HttpDownloader.PlainHttp.ANY_HOST, LONGEST_SILENCE, Duration.ZERO)) {
      Path folder = session.lease().newFolder();
      try (var spool = new RecordSpool(folder)) {
        List<String> notices = new ArrayList<>();
        var pages = new RestPaginator(source, api, spool);
        pages.fetch(http, folder.resolve("page")).ifPresent(notices::add);
        DeltaType.Struct stored =
            target == null ? null : schema(session, target.table()).orElse(null);
        if (!spool.hasFields() && spool.count() > 0) {
          throw new TealrunException("The records of " + api.first() + " have no fields.");
        } else if (!spool.hasFields() && stored == null && source.columns().isEmpty()) {
          throw new NoColumnsException(api.first().toString());
        } else if (pages.whyNotProvenEmpty().isPresent()
            && (target == null || (stored != null && deletesRows(target.options())))) {
          throw new TealrunException(
              "%s gave no records, but %s, so it may still have some. Nothing was written. Run the task again, or if the API really has none, delete the rows with SQL."
                  .formatted(api.first(), pages.whyNotProvenEmpty().get()));
        }
        var query = new RecordQuery(spool, source.columns(), session.duckdb());
        if (target != null && stored != null) {
          query.fit(target, stored);
        }
        String sql = query.sql();
        notices.addAll(query.notices());
        notice = notices.stream().reduce((a, b) -> a + " " + b);
        return sql;
      }
    } catch (IOException | UncheckedIOException e) {
      throw Failures.ofIo("Cannot keep the records of " + api.first() + " on disk: " + e, e);
    }
  }

  /** Whether a write takes the absence of a record to mean that it is gone. */
  private static boolean deletesRows(WriteOptions options) {
    return options.mode() == Mode.OVERWRITE
        || options.mode() == Mode.REPLACE_WHERE
        || options.deleteMissing();
  }

  private static Optional<DeltaType.Struct> schema(LakehouseSession session, TableName table) {
    return session.snapshots().snapshot(table).map(snapshot -> snapshot.definition().schema());
  }

  @Override
  public Optional<String> notice() {
    return notice;
  }

  @Override
  public String definition() {
    return StoredText.of(
        List.of(
            description(),
            api.fingerprint(),
            source.paging(),
            source.columns(),
            source.pageLimit(),
            source.recordLimit()));
  }

  @Override
  public String description() {
    return "GET "
        + api.first()
        + (source.records().isEmpty() ? "" : ", records at " + source.records());
  }
}
