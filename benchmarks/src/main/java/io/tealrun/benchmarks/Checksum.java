package io.tealrun.benchmarks;

import java.math.BigInteger;

/** Covers every value of every row, in any row order. */
record Checksum(long rowCount, BigInteger hash) {
  static String query(String relation) {
    return "SELECT count(*) AS row_count, coalesce(sum(hash(*COLUMNS(*))), 0) AS hash FROM "
        + relation;
  }

  Checksum plus(Checksum other) {
    return new Checksum(rowCount + other.rowCount, hash.add(other.hash));
  }
}
