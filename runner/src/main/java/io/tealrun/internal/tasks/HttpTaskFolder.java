package io.tealrun.internal.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.TealrunException;
import io.tealrun.internal.http.HttpDownloader;
import io.tealrun.internal.http.WebAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Task files under an HTTP(S) URL. The client is made on the first read. */
final class HttpTaskFolder implements TaskFolder {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final String url;
  private final @Nullable String authorization;
  private final HttpDownloader.PlainHttp plainHttp;
  private @Nullable HttpDownloader http;

  HttpTaskFolder(String url, @Nullable String authorization, boolean allowPlainHttp) {
    this.url = url;
    this.authorization = authorization;
    this.plainHttp =
        allowPlainHttp ? HttpDownloader.PlainHttp.ANY_HOST : HttpDownloader.PlainHttp.LOOPBACK_ONLY;
  }

  @Override
  public TaskFile read(String fileName) {
    WebAddress address = WebAddress.parse(url).resolve(fileName);
    byte[] bytes = http().get(address, authorization, TaskFile.MAX_BYTES);
    // Neither SQL nor Java starts with '<', and servers' content types are not to be relied on.
    if (new String(bytes, UTF_8).replace('\uFEFF', ' ').stripLeading().startsWith("<")) {
      throw new TealrunException(
          address
              + " is an HTML page, not a task file. Use the URL of the raw files, and check that it needs no sign-in.");
    }
    return TaskFile.decode(fileName, address.toString(), bytes);
  }

  private synchronized HttpDownloader http() {
    if (http == null) {
      http = new HttpDownloader(plainHttp, TIMEOUT, TIMEOUT);
    }
    return http;
  }

  @Override
  public synchronized void close() {
    if (http != null) {
      http.close();
    }
  }
}
