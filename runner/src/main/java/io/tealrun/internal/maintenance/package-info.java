/** Compacts, restores and vacuums tables. */
package io.tealrun.internal.maintenance;
