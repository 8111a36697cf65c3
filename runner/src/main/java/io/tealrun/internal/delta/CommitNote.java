package io.tealrun.internal.delta;

import java.util.Map;

/**
 * What a commit says about itself, in the fields that Spark's {@code DESCRIBE HISTORY} shows.
 *
 * @param blindAppend whether it only adds rows that do not depend on the table's own
 */
public record CommitNote(
    Operation operation,
    Map<String, String> parameters,
    Map<String, Long> metrics,
    boolean blindAppend) {}
