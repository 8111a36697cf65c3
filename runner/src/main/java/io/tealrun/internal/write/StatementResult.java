package io.tealrun.internal.write;

import io.tealrun.WriteResult;
import io.tealrun.internal.duckdb.KeptRows;

/**
 * What a statement did to its table.
 *
 * @param rows what it returns
 */
public record StatementResult(KeptRows rows, WriteResult write) {}
