/** Writes a query's rows to Parquet, CSV and JSON files. */
package io.tealrun.internal.export;
