package io.tealrun.internal.storage;

import io.tealrun.internal.http.HttpDownloader;
import io.tealrun.internal.http.WebAddress;
import java.time.Duration;

/** Files on web servers, which can be read but not listed. No lakehouse credential goes to them. */
public final class WebStore implements Store {
  private final HttpDownloader http =
      new HttpDownloader(HttpDownloader.PlainHttp.ANY_HOST, Duration.ofSeconds(60), Duration.ZERO);

  @Override
  public Location locate(String url) {
    return new WebFile(http, WebAddress.parse(url));
  }

  @Override
  public void close() {
    http.close();
  }
}
