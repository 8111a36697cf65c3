package io.tealrun.internal.http;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Response;
import org.apache.commons.io.IOUtils;

/**
 * One page of a REST API, whose body has been saved to a file.
 *
 * @param address where it came from, after redirects
 * @param nextLink the target of the Link header whose relation is next
 */
public record ApiPage(
    WebAddress address,
    boolean noContent,
    Optional<String> nextLink,
    Map<String, List<String>> headers) {
  private static final Pattern LINK = Pattern.compile("<([^>]*+)>((?:[^\",]++|\"[^\"]*+\")*+)");
  private static final Pattern NEXT =
      Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"(?:[^\"]*\\s)?next[\"\\s]|'?next(?![\\w-]))");

  static ApiPage save(Response response, Path file, long maxBytes) throws IOException {
    var address = new WebAddress(response.request().url());
    try (OutputStream out = Files.newOutputStream(file)) {
      if (IOUtils.copyLarge(response.body().byteStream(), out, 0, maxBytes + 1) > maxBytes) {
        throw new TealrunException(
            address + " sent a page of over " + maxBytes + " bytes. Ask for smaller pages.");
      }
    }
    return new ApiPage(
        address,
        response.code() == 204,
        next(response.headers("Link")),
        response.headers().toMultimap());
  }

  private static Optional<String> next(List<String> headers) {
    Matcher link = LINK.matcher(String.join(",", headers));
    while (link.find()) {
      if (NEXT.matcher(link.group(2)).find()) {
        return Optional.of(link.group(1));
      }
    }
    return Optional.empty();
  }

  /** Where a link on this page leads. */
  public WebAddress follow(String link) {
    return HttpDownloader.redirect(address, link);
  }
}
