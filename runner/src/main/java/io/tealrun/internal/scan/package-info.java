/**
 * Reads a snapshot's data files as rows, leaving out those that a filter excludes. Start at {@link
 * io.tealrun.internal.scan.TableScan}.
 */
package io.tealrun.internal.scan;
