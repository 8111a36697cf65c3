package io.tealrun.internal.storage.s3;

import io.tealrun.internal.storage.InDoubtException;
import io.tealrun.internal.util.Parallel;
import io.tealrun.internal.util.Retry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Sends a local file to one key: in a single request, or in parts if it is large. */
final class S3Upload {
  private static final long PART_BYTES = 16 << 20;
  private static final int MAX_PARTS = 10_000;
  private static final Retry CONFLICTS = new Retry(5, Duration.ofMillis(10), Duration.ofSeconds(1));
  private static final String WRITE_ID = "tealrun-write";

  private final S3Location target;
  private final S3Client client;
  private final String bucket;
  private final String key;
  private final Path source;

  /** Stored with the object, to tell our own from a rival's when an answer is lost. */
  private final String id = UUID.randomUUID().toString();

  /** Whether a request that failed could still take effect. */
  private boolean pending;

  S3Upload(S3Location target, Path source) {
    this.target = target;
    this.client = target.client();
    this.bucket = target.bucket();
    this.key = target.key();
    this.source = source;
  }

  void replace() throws IOException {
    try {
      send(null);
    } catch (SdkException e) {
      throw S3Errors.mayStillApply(e) ? inDoubt(e) : S3Errors.explain(target, e);
    }
  }

  void create() throws IOException {
    try {
      CONFLICTS.call(this::sendIfAbsent);
    } catch (SdkException e) {
      if (S3Errors.hasStatus(e, 412)) {
        requireOurs(writer().orElse(""));
      } else if (pending) {
        settle(e);
      } else {
        throw S3Errors.explain(target, e);
      }
    } catch (InterruptedIOException e) {
      throw pending ? inDoubt(e) : e;
    }
  }

  private S3Location sendIfAbsent() throws IOException {
    try {
      send("*");
      return target;
    } catch (SdkException e) {
      pending |= S3Errors.mayStillApply(e);
      // After a 409 a rival's write is under way, and may yet fail.
      throw S3Errors.hasStatus(e, 409) ? Retry.after(e) : e;
    }
  }

  /** Once any object has the key, a conditional request that is still on its way can only fail. */
  private void settle(SdkException failure) throws IOException {
    Optional<String> writer;
    try {
      writer = writer();
    } catch (IOException unknown) {
      throw inDoubt(failure);
    }
    requireOurs(writer.orElseThrow(() -> inDoubt(failure)));
  }

  private Optional<String> writer() throws IOException {
    return S3Errors.explained(
        target, () -> target.head().map(found -> found.metadata().getOrDefault(WRITE_ID, "")));
  }

  private void requireOurs(String writer) throws FileAlreadyExistsException {
    if (!writer.equals(id)) {
      throw new FileAlreadyExistsException(target.url());
    }
  }

  private InDoubtException inDoubt(SdkException failure) {
    return inDoubt(S3Errors.explain(target, failure));
  }

  private static InDoubtException inDoubt(IOException cause) {
    return new InDoubtException(
        "S3 did not confirm a write, which may still take effect: " + cause.getMessage(), cause);
  }

  private void send(@Nullable String ifNoneMatch) throws IOException {
    try (FileChannel file = FileChannel.open(source)) {
      if (file.size() > PART_BYTES) {
        sendInParts(file, ifNoneMatch);
        return;
      }
      client.putObject(
          put ->
              put.bucket(bucket).key(key).metadata(Map.of(WRITE_ID, id)).ifNoneMatch(ifNoneMatch),
          body(file, 0, file.size()));
    }
  }

  private void sendInParts(FileChannel file, @Nullable String ifNoneMatch) throws IOException {
    CreateMultipartUploadRequest start =
        CreateMultipartUploadRequest.builder()
            .bucket(bucket)
            .key(key)
            .metadata(Map.of(WRITE_ID, id))
            .build();
    String upload =
        S3Errors.explained(target, () -> client.createMultipartUpload(start)).uploadId();
    try {
      List<CompletedPart> parts = sendParts(file, upload);
      client.completeMultipartUpload(
          end ->
              end.bucket(bucket)
                  .key(key)
                  .uploadId(upload)
                  .multipartUpload(all -> all.parts(parts))
                  .ifNoneMatch(ifNoneMatch));
    } catch (IOException | RuntimeException e) {
      abort(upload);
      throw e;
    }
  }

  private List<CompletedPart> sendParts(FileChannel file, String upload) throws IOException {
    long size = file.size();
    long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
    var parts = new CompletedPart[(int) ((size - 1) / partBytes + 1)];
    Parallel.forEach(
        IntStream.range(0, parts.length).boxed().toList(),
        index -> {
          long offset = index * partBytes;
          RequestBody body = body(file, offset, Math.min(partBytes, size - offset));
          parts[index] = S3Errors.explained(target, () -> sendPart(upload, index + 1, body));
        });
    return List.of(parts);
  }

  private CompletedPart sendPart(String upload, int number, RequestBody body) {
    UploadPartResponse sent =
        client.uploadPart(
            part -> part.bucket(bucket).key(key).uploadId(upload).partNumber(number), body);
    return CompletedPart.builder().partNumber(number).eTag(sent.eTag()).build();
  }

  /** Parts that are left behind are invisible, but paid for. */
  private void abort(String upload) {
    try {
      client.abortMultipartUpload(it -> it.bucket(bucket).key(key).uploadId(upload));
    } catch (SdkException e) {
      LoggerFactory.getLogger(S3Upload.class)
          .warn("Cannot discard an unfinished upload", S3Errors.explain(target, e));
    }
  }

  private static RequestBody body(FileChannel file, long offset, long length) {
    return RequestBody.fromContentProvider(
        () -> new FileSlice(file, offset, length), length, "application/octet-stream");
  }
}
