package io.tealrun.internal.storage.s3;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Store;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a connection reaches S3; the AWS SDK's own settings supply what is absent. This class names
 * no type of the SDK, which need not be on the class path.
 */
public record S3Settings(Optional<URI> endpoint, Optional<String> region, Optional<Keys> keys) {
  public static final S3Settings DEFAULTS =
      new S3Settings(Optional.empty(), Optional.empty(), Optional.empty());

  private static final Pattern ENDPOINT = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?");
  private static final Pattern REGION = Pattern.compile("[A-Za-z0-9-]+");

  /** Static credentials, which do not print. */
  public record Keys(String accessKeyId, String secretAccessKey, Optional<String> sessionToken) {
    public Keys {
      accessKeyId = accessKeyId.strip();
      secretAccessKey = secretAccessKey.strip();
      sessionToken = sessionToken.map(String::strip);
      if (accessKeyId.isEmpty() || secretAccessKey.isEmpty()) {
        throw new TealrunException("S3 credentials need both an access key id and a secret key.");
      }
    }

    @Override
    public String toString() {
      return "S3 credentials";
    }
  }

  public S3Settings withEndpoint(String url) {
    if (!ENDPOINT.matcher(url).matches()) {
      throw new TealrunException(
          "The S3 endpoint should look like https://host:port, without a user or a query.");
    }
    return new S3Settings(Optional.of(URI.create(url)), region, keys);
  }

  public S3Settings withRegion(String name) {
    if (!REGION.matcher(name).matches()) {
      throw new TealrunException("'" + name + "' is not an S3 region, such as eu-north-1.");
    }
    return new S3Settings(endpoint, Optional.of(name), keys);
  }

  public S3Settings withKeys(Keys given) {
    return new S3Settings(endpoint, region, Optional.of(given));
  }

  public Store open() {
    require("s3", "services/s3/S3Client");
    require("url-connection-client", "http/urlconnection/UrlConnectionHttpClient");
    return new S3Store(this);
  }

  private static void require(String module, String type) {
    if (S3Settings.class.getResource("/software/amazon/awssdk/" + type + ".class") == null) {
      throw new TealrunException(
          "S3 needs the AWS SDK, and its module "
              + module
              + " is not on the class path. Add the dependencies software.amazon.awssdk:s3 and"
              + " software.amazon.awssdk:url-connection-client.");
    }
  }
}
