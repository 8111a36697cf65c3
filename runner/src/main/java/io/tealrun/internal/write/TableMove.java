package io.tealrun.internal.write;

import io.tealrun.internal.catalog.TableName;
import java.util.Optional;

/**
 * A table's change of name.
 *
 * @param from empty if it comes back from being dropped
 * @param to empty if it is dropped
 * @param id the one in its log, which it keeps
 */
public record TableMove(Optional<TableName> from, Optional<TableName> to, String id) {}
