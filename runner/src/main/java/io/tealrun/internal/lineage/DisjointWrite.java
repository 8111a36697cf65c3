package io.tealrun.internal.lineage;

import java.util.function.BooleanSupplier;

/**
 * Says of a task's write that it gives the same table before or after any other of its family that
 * has another key.
 *
 * @param family what such writes have in common; it is only compared
 * @param width how many of them may be under way together, counted from the earliest that has not
 *     ended
 * @param mayOverlap whether the table, as it is by now, lets them run at the same time
 */
public record DisjointWrite(Object family, String key, int width, BooleanSupplier mayOverlap) {}
