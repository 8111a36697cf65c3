package io.tealrun.internal.formats;

import java.util.List;
import java.util.Map;

/**
 * How DuckDB is to read the files of one call.
 *
 * @param files the originals, or copies that stand in for them
 * @param options the SQL of each of the format's planned options
 * @param columns those in the files, and so not the ones that folders or options add
 */
public record ReadPlan(
    List<InputFile> files, Map<String, String> options, List<FileColumn> columns) {}
