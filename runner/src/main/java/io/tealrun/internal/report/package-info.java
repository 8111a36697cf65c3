/** Draws plans, and writes a run's report and notices. */
package io.tealrun.internal.report;
