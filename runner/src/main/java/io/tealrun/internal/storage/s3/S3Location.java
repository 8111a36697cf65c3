package io.tealrun.internal.storage.s3;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Location.Content;
import io.tealrun.internal.storage.RemoteLocation;
import io.tealrun.internal.storage.RemoteLocation.Block;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.storage.TemporaryFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * An object, or a folder: a prefix that some object has.
 *
 * @param key without a slash at its end; empty for the bucket itself
 */
record S3Location(S3Store store, String scheme, String bucket, String key)
    implements RemoteLocation {
  /** What can follow a prefix in a key, yet names no child. */
  private static final Set<String> NOT_NAMES = Set.of("", ".", "..");

  private static final long MAX_READ_BYTES = 8 << 20;

  @Override
  public Location parent() {
    return new S3Location(
        store, scheme, bucket, key.substring(0, Math.max(0, key.lastIndexOf('/'))));
  }

  @Override
  public S3Location resolve(String path) {
    String relative = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    if (("/" + relative + "/").contains("/../")) {
      throw new TealrunException("The path " + path + " under " + url() + " cannot hold '..'.");
    }
    return relative.isEmpty() ? this : new S3Location(store, scheme, bucket, prefix() + relative);
  }

  /** Hadoop's writers spell the scheme s3a, and others s3. */
  @Override
  public Location at(URI absolute) {
    return RemoteLocation.super.at(
        URI.create(absolute.toString().replaceFirst("^s3a?:", scheme + ":")));
  }

  @Override
  public String name() {
    return key.isEmpty() ? bucket : key.substring(key.lastIndexOf('/') + 1);
  }

  @Override
  public URI uri() throws IOException {
    return Stores.uri("s3a", bucket, "/" + key);
  }

  @Override
  public String url() {
    return scheme + "://" + bucket + (key.isEmpty() ? "" : "/" + key);
  }

  @Override
  public String identity() {
    return store.endpoint() + " " + bucket + "/" + key;
  }

  @Override
  public Optional<Entry> status() throws IOException {
    return S3Errors.explained(
        this,
        () ->
            head()
                .map(found -> file(found.contentLength(), found.lastModified(), found.eTag()))
                .or(() -> isFolder() ? Optional.of(folder()) : Optional.empty()));
  }

  /** Also empty when the bucket is missing, which only a listing can tell. */
  Optional<HeadObjectResponse> head() {
    if (key.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(client().headObject(head -> head.bucket(bucket).key(key)));
    } catch (S3Exception e) {
      if (e.statusCode() == 404) {
        return Optional.empty();
      } else if (e.statusCode() < 500) {
        firstChild(); // A refused HEAD gives no reason, and a refused listing does.
      }
      throw e;
    }
  }

  private boolean isFolder() {
    ListObjectsV2Response first = firstChild();
    return key.isEmpty() || !first.contents().isEmpty() || !first.commonPrefixes().isEmpty();
  }

  private ListObjectsV2Response firstChild() {
    return client().listObjectsV2(list -> list.bucket(bucket).prefix(prefix()).maxKeys(1));
  }

  @Override
  public List<Entry> listFrom(String firstName) throws IOException {
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(bucket)
            .prefix(prefix())
            .delimiter("/")
            .startAfter(keyBefore(firstName))
            .build();
    return S3Errors.explained(
        this,
        () ->
            client().listObjectsV2Paginator(request).stream()
                .flatMap(this::children)
                .filter(child -> child.location().name().compareTo(firstName) >= 0)
                .sorted(Comparator.comparing(child -> child.location().name()))
                .toList());
  }

  /** S3 starts after a key, so leave off the name's last character. */
  private @Nullable String keyBefore(String name) {
    return name.isEmpty()
        ? null
        : prefix() + name.substring(0, name.offsetByCodePoints(name.length(), -1));
  }

  private Stream<Entry> children(ListObjectsV2Response page) {
    Stream.Builder<Entry> children = Stream.builder();
    for (S3Object object : page.contents()) {
      child(object.key())
          .ifPresent(
              it -> children.add(it.file(object.size(), object.lastModified(), object.eTag())));
    }
    for (CommonPrefix common : page.commonPrefixes()) {
      child(common.prefix()).ifPresent(it -> children.add(it.folder()));
    }
    return children.build();
  }

  private Optional<S3Location> child(String childKey) {
    String name = childKey.substring(prefix().length()).replace("/", "");
    return NOT_NAMES.contains(name) ? Optional.empty() : Optional.of(resolve(name));
  }

  /** A listing may give milliseconds where HEAD gives seconds, and the two must agree. */
  private Entry file(long size, Instant modified, @Nullable String tag) {
    return new Entry(
        this, false, size, modified.truncatedTo(ChronoUnit.SECONDS), requireNonNullElse(tag, ""));
  }

  private Entry folder() {
    return new Entry(this, true, 0, Instant.EPOCH);
  }

  @Override
  public int blockBytes() {
    return 2 << 20;
  }

  @Override
  public Block read(long offset, long length, String tag) throws IOException {
    long wanted = Math.min(length, MAX_READ_BYTES);
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(bucket)
            .key(key)
            .range("bytes=" + offset + "-" + (offset + wanted - 1))
            .ifMatch(tag.isEmpty() ? null : tag)
            .build();
    try {
      return client()
          .getObject(request, (response, body) -> receive(response, body, offset, wanted));
    } catch (SdkException e) {
      if (S3Errors.hasStatus(e, 416)) { // An empty object has no range at all.
        return new Block(ByteBuffer.allocate(0), offset, tag);
      }
      throw S3Errors.explain(this, e);
    }
  }

  private static Block receive(
      GetObjectResponse response, InputStream body, long offset, long wanted) {
    String range = response.contentRange();
    long length = response.contentLength();
    if (length > wanted || (range == null && offset > 0)) {
      throw NonRetryableException.create("", new IOException("the server ignores byte ranges"));
    }
    long size = range == null ? length : Long.parseLong(range.substring(range.indexOf('/') + 1));
    try {
      byte[] bytes = new byte[(int) length];
      if (body.readNBytes(bytes, 0, bytes.length) < length) {
        throw new EOFException("the download was cut short");
      }
      return new Block(ByteBuffer.wrap(bytes), size, requireNonNullElse(response.eTag(), ""));
    } catch (IOException e) {
      throw RetryableException.create("", e);
    }
  }

  @Override
  public void create(Content content) throws IOException {
    // S3 wants the length first, and a repeated request wants the same bytes.
    TemporaryFiles.spool(content, file -> new S3Upload(this, file).create());
  }

  @Override
  public void checkCreateIsExclusive() throws IOException {
    store.checkConditionalPuts(this);
  }

  @Override
  public void replace(Content content) throws IOException {
    TemporaryFiles.spool(content, this::upload);
  }

  @Override
  public void upload(Path source) throws IOException {
    new S3Upload(this, source).replace();
  }

  @Override
  public void delete() throws IOException {
    Optional<Entry> found = status();
    if (found.isEmpty()) {
      return;
    }
    boolean isFolder = found.get().isFolder();
    if (isFolder && !list().isEmpty()) {
      throw new DirectoryNotEmptyException(url());
    }
    // An empty folder is an object that another tool left, whose key ends in a slash.
    String doomed = isFolder ? key + "/" : key;
    S3Errors.explained(this, () -> client().deleteObject(it -> it.bucket(bucket).key(doomed)));
  }

  S3Client client() {
    return store.client();
  }

  private String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  @Override
  public String toString() {
    return url();
  }
}
