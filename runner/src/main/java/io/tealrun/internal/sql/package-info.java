/** Splits, parses, quotes and edits the text of SQL. */
package io.tealrun.internal.sql;
