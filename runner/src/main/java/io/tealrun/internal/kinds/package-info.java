/** The built-in kinds of task: for each, its keys in a pipeline file, and the steps that run it. */
package io.tealrun.internal.kinds;
