/** Small helpers that every layer uses. */
package io.tealrun.internal.util;
