package io.tealrun.internal.storage.azure;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import okhttp3.HttpUrl;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.azurebfs.AzureBlobFileSystem;

/** Sets up Hadoop's ABFS driver, outside Hadoop's cache of file systems. */
final class AbfsDriver {
  private AbfsDriver() {}

  /** An endpoint with an account in its path is the Blob emulator's. */
  static boolean speaksBlobApi(HttpUrl endpoint) {
    return !endpoint.pathSegments().get(0).isEmpty();
  }

  /** Makes no request. */
  static AzureBlobFileSystem open(HttpUrl endpoint, String container, TokenCache tokens)
      throws IOException {
    Configuration settings = new AbfsTokenProvider.Carrier(tokens);
    String server = endpoint.host() + ":" + endpoint.port();
    String host = endpoint.port() == 443 ? endpoint.host() : server;
    if (speaksBlobApi(endpoint)) {
      // The driver takes the account from a host of this form, but connects to the endpoint.
      host = endpoint.pathSegments().get(0) + ".dfs.core.windows.net";
      settings.set("fs.azure.abfs.endpoint", server);
    }
    // Left to find out, the driver may fall back to a rename that is a copy and a delete.
    settings.setBoolean("fs.azure.account.hns.enabled", !speaksBlobApi(endpoint));
    settings.setBoolean("fs.azure.always.use.https", endpoint.isHttps());
    // The driver's other client writes the Authorization header to the debug log.
    settings.set("fs.azure.networking.library", "JDK_HTTP_URL_CONNECTION");
    settings.set("fs.azure.ssl.channel.mode", "Default_JSSE_with_GCM");
    settings.setInt("fs.azure.http.connection.timeout", 5_000);
    settings.setInt("fs.azure.io.retry.max.retries", RestClient.RETRY.maxAttempts() - 1);
    settings.setLong(
        "fs.azure.io.retry.min.backoff.interval", RestClient.RETRY.firstPause().toMillis());
    settings.setLong(
        "fs.azure.io.retry.backoff.interval", RestClient.RETRY.firstPause().toMillis());
    settings.set("fs.azure.data.blocks.buffer", "array");
    settings.setInt("fs.azure.write.request.size", ContainerClient.BLOCK_BYTES);
    settings.setInt("fs.azure.block.upload.active.blocks", 3);
    settings.setBoolean("fs.azure.skipUserGroupMetadataDuringInitialization", true);
    settings.set("fs.azure.user.agent.prefix", "tealrun");
    // Each of these costs requests or threads for something that is done here, or not needed.
    for (String feature :
        List.of(
            "account.expect.header.enabled",
            "enable.autothrottling",
            "enable.client.transaction.id",
            "enable.create.blob.idempotency",
            "enable.paginated.delete",
            "enable.rename.resilience",
            "metrics.collection.enabled")) {
      settings.setBoolean("fs.azure." + feature, false);
    }
    var driver = new AzureBlobFileSystem();
    driver.initialize(URI.create("abfs://" + container + "@" + host), settings);
    return driver;
  }
}
