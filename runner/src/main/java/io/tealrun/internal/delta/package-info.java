/** Reads and writes the Delta log. It is the only user of Delta Kernel. */
package io.tealrun.internal.delta;
