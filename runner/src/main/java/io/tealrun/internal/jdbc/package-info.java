/** The JDBC driver and data source, over the result sets of DuckDB's own driver. */
package io.tealrun.internal.jdbc;
