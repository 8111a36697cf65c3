/** Reads and writes local, Azure and S3 files, and caches remote ones. */
package io.tealrun.internal.storage;
