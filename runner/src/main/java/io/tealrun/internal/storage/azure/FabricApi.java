package io.tealrun.internal.storage.azure;

import io.tealrun.internal.http.WebAddress;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;

/**
 * Where Fabric's REST API and Power BI's are, and a client for each. A storage token gives neither.
 */
final class FabricApi implements AutoCloseable {
  private final HttpUrl fabricEndpoint;
  private final HttpUrl powerBiEndpoint;
  private final Optional<RestClient> fabric;
  private final Optional<RestClient> powerBi;

  /** An endpoint on this machine is an emulator of both. */
  FabricApi(Optional<WebAddress> endpoint, Optional<Function<String, TokenCache>> tokensByScope) {
    this.fabricEndpoint =
        endpoint.map(WebAddress::url).orElse(HttpUrl.get("https://api.fabric.microsoft.com"));
    this.powerBiEndpoint =
        endpoint
            .filter(WebAddress::isLoopback)
            .map(WebAddress::url)
            .orElse(HttpUrl.get("https://api.powerbi.com"));
    this.fabric =
        tokensByScope.map(
            tokens -> new RestClient(tokens.apply("https://api.fabric.microsoft.com/.default")));
    this.powerBi =
        tokensByScope.map(
            tokens ->
                new RestClient(tokens.apply("https://analysis.windows.net/powerbi/api/.default")));
  }

  Optional<RestClient> fabric() {
    return fabric;
  }

  Optional<RestClient> powerBi() {
    return powerBi;
  }

  /** The path may end in a query. */
  HttpUrl fabricUrl(String path) {
    return under(fabricEndpoint, "v1/" + path);
  }

  HttpUrl powerBiUrl(String path) {
    return under(powerBiEndpoint, "v1.0/myorg/" + path);
  }

  private static HttpUrl under(HttpUrl endpoint, String path) {
    String[] parts = path.split("\\?", 2);
    return endpoint
        .newBuilder()
        .addPathSegments(parts[0])
        .query(parts.length > 1 ? parts[1] : null)
        .build();
  }

  @Override
  public void close() {
    fabric.ifPresent(RestClient::close);
    powerBi.ifPresent(RestClient::close);
  }
}
