/** Reads pipeline files into the values that the Java API builds. */
package io.tealrun.internal.config;
