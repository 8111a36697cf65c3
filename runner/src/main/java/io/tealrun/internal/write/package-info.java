/** Turns a query into Parquet files, checks them and commits them to a table. */
package io.tealrun.internal.write;
