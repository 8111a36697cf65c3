package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;

/** A data file as the log describes it, and the path on this machine at which DuckDB opens it. */
record LocalFile(DataFile logged, String path) {}
