package io.tealrun.internal.storage.azure;

import io.tealrun.TealrunException;
import java.io.IOException;
import okhttp3.HttpUrl;

/** Where a lakehouse's Livy API is, and the token for it. */
public final class FabricLivy {
  private final FabricItem lakehouse;
  private final RestClient rest;

  /** It sends no request. */
  FabricLivy(FabricItem lakehouse) {
    this.lakehouse = lakehouse;
    this.rest =
        lakehouse
            .api()
            .fabric()
            .orElseThrow(
                () ->
                    new TealrunException(
                        "Fabric's Spark is reached through its REST API, which takes no storage token. Sign in with a credential or az login."));
  }

  public HttpUrl url() throws IOException {
    FabricNameResolver.Address ids = lakehouse.ids();
    return lakehouse
        .api()
        .fabricUrl(
            "workspaces/%s/lakehouses/%s/livyapi/versions/2023-12-01"
                .formatted(ids.workspace(), ids.item()));
  }

  /** One that is valid now. */
  public String token() throws IOException {
    return rest.token();
  }
}
