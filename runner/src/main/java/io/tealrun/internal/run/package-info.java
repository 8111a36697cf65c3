/** Resolves a pipeline's tasks, and plans, schedules, cancels and resumes them. */
package io.tealrun.internal.run;
