package io.tealrun.internal.storage.s3;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Store;
import io.tealrun.internal.storage.TemporaryFiles;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Amazon S3, or a server that speaks its protocol. */
final class S3Store implements Store {
  private static final Pattern URL = Pattern.compile("(?is)(s3a?)://([\\w.-]+)(?:/(.*))?");
  private static final Pattern SECRET_QUERY = Pattern.compile("(?i)[?&](s3_|x-amz-)[\\w-]+=");

  private static final String AMAZON = "AWS";

  private final S3Client client;
  private final String endpoint;
  private volatile boolean obeysConditions;

  S3Store(S3Settings settings) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(Duration.ofSeconds(5))
                    .socketTimeout(Duration.ofSeconds(60)))
            // HttpURLConnection drops the reason for a refusal that comes in place of 100 Continue.
            .serviceConfiguration(s3 -> s3.expectContinueEnabled(false))
            .region(region(settings))
            .credentialsProvider(credentials(settings));
    if (settings.endpoint().isPresent()) {
      // Other servers seldom have a host name for each bucket, or Amazon's newer checksums.
      builder
          .endpointOverride(settings.endpoint().get())
          .forcePathStyle(true)
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    } else {
      builder.crossRegionAccessEnabled(true);
    }
    this.client = builder.build();
    this.endpoint =
        client.serviceClientConfiguration().endpointOverride().map(URI::toString).orElse(AMAZON);
    this.obeysConditions = endpoint.equals(AMAZON);
  }

  private static Region region(S3Settings settings) {
    if (settings.region().isPresent()) {
      return Region.of(settings.region().get());
    }
    AwsRegionProviderChain usual =
        settings.endpoint().isPresent()
            ? new AwsRegionProviderChain(
                new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
            : new DefaultAwsRegionProviderChain();
    try {
      return usual.getRegion();
    } catch (SdkClientException noneIsSet) {
      return Region.US_EAST_1; // Amazon redirects from there, and other servers expect it.
    }
  }

  private static AwsCredentialsProvider credentials(S3Settings settings) {
    if (settings.keys().isEmpty()) {
      return DefaultCredentialsProvider.builder().build();
    }
    S3Settings.Keys keys = settings.keys().get();
    return StaticCredentialsProvider.create(
        keys.sessionToken().isPresent()
            ? AwsSessionCredentials.create(
                keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken().get())
            : AwsBasicCredentials.create(keys.accessKeyId(), keys.secretAccessKey()));
  }

  @Override
  public Location locate(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches() || SECRET_QUERY.matcher(url).find()) {
      throw new TealrunException(
          "An S3 URL should look like s3://bucket/path. Credentials and settings go in the"
              + " connection's options or the AWS environment variables, not in the URL.");
    }
    return new S3Location(this, parts.group(1).toLowerCase(Locale.ROOT), parts.group(2), "")
        .resolve(requireNonNullElse(parts.group(3), ""));
  }

  /** Tries once whether the server refuses to create a file twice, as some ignore the condition. */
  void checkConditionalPuts(Location folder) throws IOException {
    if (obeysConditions) {
      return;
    }
    Location probe = folder.resolve(TemporaryFiles.newName("probe"));
    probe.create(out -> out.write(0));
    try {
      probe.create(out -> out.write(1));
      throw new IOException(
          "the server at %s ignores If-None-Match, so one commit could replace another. Use a server, or a version of it, that has conditional writes"
              .formatted(endpoint));
    } catch (FileAlreadyExistsException refused) {
      obeysConditions = true;
    } finally {
      probe.delete();
    }
  }

  S3Client client() {
    return client;
  }

  String endpoint() {
    return endpoint;
  }

  @Override
  public void close() {
    client.close();
  }
}
