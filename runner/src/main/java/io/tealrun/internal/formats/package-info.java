/** Looks through the files that SQL reads, so that DuckDB has nothing to guess. */
package io.tealrun.internal.formats;
