/** Brings rows from databases, REST APIs and Java objects into DuckDB. */
package io.tealrun.internal.source;
