/** Runs SQL in DuckDB and returns its rows. It is the only user of the driver. */
package io.tealrun.internal.duckdb;
