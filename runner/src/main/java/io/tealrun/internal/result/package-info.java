/**
 * The records behind the public API's results. The API has only their interfaces, so that a result
 * can gain a field without breaking a program.
 */
package io.tealrun.internal.result;
