/** Works out which tables tasks read and write, and the order that follows from it. */
package io.tealrun.internal.lineage;
