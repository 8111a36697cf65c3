/** Implements the entry points of the public API, which finds them by {@code ServiceLoader}. */
package io.tealrun.internal.api;
