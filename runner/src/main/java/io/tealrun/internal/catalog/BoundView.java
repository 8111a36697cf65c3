package io.tealrun.internal.catalog;

import io.tealrun.Column;
import java.util.List;

/**
 * A view that is ready to be stored.
 *
 * @param relation the name under which its session can read it
 */
public record BoundView(StoredView definition, String relation, List<Column> columns) {}
