package io.tealrun.internal.storage.s3;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Some bytes of an object. They are held until complete, so a cut answer can be asked for again.
 */
final class S3Block {
  private static final long MAX_BYTES = 8 << 20;

  private final byte[] bytes;
  private final long objectSize;
  private final String tag;

  private S3Block(byte[] bytes, long objectSize, String tag) {
    this.bytes = bytes;
    this.objectSize = objectSize;
    this.tag = tag;
  }

  /** Reads at most {@code length} bytes, of the version with that tag unless it is empty. */
  static S3Block read(S3Location file, String tag, long offset, long length) throws IOException {
    long wanted = Math.min(length, MAX_BYTES);
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(file.bucket())
            .key(file.key())
            .range("bytes=" + offset + "-" + (offset + wanted - 1))
            .ifMatch(tag.isEmpty() ? null : tag)
            .build();
    return S3Errors.explained(
        file,
        () -> {
          try {
            return file.client()
                .getObject(request, (response, body) -> receive(response, body, offset, wanted));
          } catch (S3Exception e) {
            if (e.statusCode() == 416) { // An empty object has no range at all.
              return new S3Block(new byte[0], offset, tag);
            }
            throw e;
          }
        });
  }

  private static S3Block receive(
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
      return new S3Block(bytes, size, requireNonNullElse(response.eTag(), ""));
    } catch (IOException e) {
      throw RetryableException.create("", e);
    }
  }

  byte[] bytes() {
    return bytes;
  }

  long objectSize() {
    return objectSize;
  }

  String tag() {
    return tag;
  }
}
