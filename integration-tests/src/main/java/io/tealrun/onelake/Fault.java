package io.tealrun.onelake;

import java.util.Arrays;
import java.util.List;

/** What can go wrong with one request. */
public enum Fault {
  NONE,
  /** Not applied; answered 429. */
  THROTTLED,
  /** Not applied; answered 500. */
  INTERNAL_ERROR,
  /** Not applied; answered 503. */
  UNAVAILABLE,
  /** Not applied; the connection closes without an answer. */
  CUT_REQUEST,
  /** Applied; the connection closes half-way through the answer's body, if it has one. */
  CUT_BODY,
  /** Applied; the connection closes without an answer. */
  LOST_REPLY,
  /** Applied; answered 500. */
  APPLIED_THEN_ERROR;

  /** Every fault but {@link #NONE}. */
  public static List<Fault> all() {
    return Arrays.stream(values()).filter(fault -> fault != NONE).toList();
  }
}
