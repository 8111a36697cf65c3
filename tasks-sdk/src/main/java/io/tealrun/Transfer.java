package io.tealrun;

/**
 * How far a batch of files has moved to or from remote storage. The last report of a batch that
 * succeeds has {@code bytesDone == bytesTotal}.
 *
 * @param subject what is moving, such as a table's name
 */
public record Transfer(Direction direction, String subject, long bytesDone, long bytesTotal) {
  /** Which way the bytes go. */
  public enum Direction {
    DOWNLOAD,
    UPLOAD
  }
}
