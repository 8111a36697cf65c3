/** Resolves the names in SQL to table versions, views, temporary tables and macros. */
package io.tealrun.internal.catalog;
