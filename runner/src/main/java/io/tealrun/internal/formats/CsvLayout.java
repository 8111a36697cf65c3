package io.tealrun.internal.formats;

import java.util.List;
import java.util.Optional;

/**
 * Where the table is in a CSV file.
 *
 * @param skip the lines before its first row
 * @param header the cells of that row, if it names the columns
 * @param columns how many columns there are
 * @param width how many fields each row of values has. Any after the columns are empty.
 */
record CsvLayout(
    CsvDialect dialect, long skip, Optional<List<String>> header, int columns, int width) {}
