package io.tealrun.internal.storage.s3;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.BlockChannel;
import io.tealrun.internal.storage.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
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
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * An object, or a folder: a prefix that some object has.
 *
 * @param key without a slash at its end; empty for the bucket itself
 */
record S3Location(S3Store store, String scheme, String bucket, String key) implements Location {
  /** What can follow a prefix in a key, yet names no child. */
  private static final Set<String> NOT_NAMES = Set.of("", ".", "..");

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
    return Location.super.at(URI.create(absolute.toString().replaceFirst("^s3a?:", scheme + ":")));
  }

  @Override
  public String name() {
    return key.isEmpty() ? bucket : key.substring(key.lastIndexOf('/') + 1);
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
  public Optional<Path> localPath() {
    return Optional.empty();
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
    return S3Errors.explained(
        this,
        () ->
            client()
                .listObjectsV2Paginator(
                    list ->
                        list.bucket(bucket)
                            .prefix(prefix())
                            .delimiter("/")
                            .startAfter(keyBefore(firstName)))
                .stream()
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
    return Stream.concat(
        page.contents().stream()
            .flatMap(
                object ->
                    child(object.key())
                        .map(
                            found ->
                                found.file(object.size(), object.lastModified(), object.eTag()))),
        page.commonPrefixes().stream()
            .flatMap(common -> child(common.prefix()).map(S3Location::folder)));
  }

  private Stream<S3Location> child(String childKey) {
    String name = childKey.substring(prefix().length()).replace("/", "");
    return NOT_NAMES.contains(name) ? Stream.empty() : Stream.of(resolve(name));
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
  public SeekableByteChannel open() throws IOException {
    int blockBytes = 2 << 20;
    S3Block first = S3Block.read(this, "", 0, blockBytes);
    return new BlockChannel(
        ByteBuffer.wrap(first.bytes()),
        first.objectSize(),
        blockBytes,
        (offset, length) ->
            ByteBuffer.wrap(S3Block.read(this, first.tag(), offset, length).bytes()));
  }

  @Override
  public void download(Entry known, long offset, long length, OutputStream out) throws IOException {
    for (long from = offset, end = offset + length; from < end; ) {
      byte[] bytes = S3Block.read(this, known.tag(), from, end - from).bytes();
      if (bytes.length == 0) {
        throw new EOFException(url() + " ends at byte " + from + ", and should reach " + end);
      }
      out.write(bytes);
      from += bytes.length;
    }
  }

  @Override
  public void create(Content content) throws IOException {
    S3Upload.spooled(this, content, S3Upload::create);
  }

  @Override
  public void replace(Content content) throws IOException {
    S3Upload.spooled(this, content, S3Upload::replace);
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
