/**
 * How {@code io.tealrun} reaches its implementation. Programs neither call nor implement these
 * types, which may change in any release.
 */
package io.tealrun.spi;
