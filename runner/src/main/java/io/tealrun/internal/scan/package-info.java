/** Reads a snapshot's data files as rows, leaving out those that a filter excludes. */
package io.tealrun.internal.scan;
