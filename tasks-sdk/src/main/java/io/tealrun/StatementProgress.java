package io.tealrun;

import java.time.Duration;
import java.util.OptionalDouble;

/**
 * How far DuckDB is with a statement that has run for over a second. A write or a task can take
 * several statements.
 *
 * @param id tells it from the other statements of its connection
 * @param fraction DuckDB's estimate from 0 to 1, if it has one
 * @param ended true in its last report, whether it succeeded or not
 */
public record StatementProgress(
    long id, Duration elapsed, OptionalDouble fraction, boolean ended) {}
