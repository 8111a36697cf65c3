/** Lets SQL read the user's own files, at relative paths and at URLs. */
package io.tealrun.internal.files;
