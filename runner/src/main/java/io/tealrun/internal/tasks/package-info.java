/** Finds task files, and compiles Java tasks. */
package io.tealrun.internal.tasks;
