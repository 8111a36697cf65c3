package io.tealrun.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short stand-ins for long texts. */
public final class Digest {
  private static final int BYTES = 16;

  private Digest() {}

  /** The first 128 bits of the text's SHA-256, in hexadecimal. */
  public static String of(String text) {
    return hex(sha256().digest(text.getBytes(UTF_8)));
  }

  /** As {@link #of(String)}, of all that a stream has left. */
  public static String of(InputStream content) throws IOException {
    MessageDigest digest = sha256();
    content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return hex(digest.digest());
  }

  private static String hex(byte[] digest) {
    return HexFormat.of().formatHex(digest, 0, BYTES);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
