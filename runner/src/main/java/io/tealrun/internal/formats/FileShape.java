package io.tealrun.internal.formats;

import java.util.List;

/**
 * What one file gave to a reader.
 *
 * @param file its name, as the user knows it
 * @param hasRows false only if it is known to have none
 */
public record FileShape(String file, List<String> columns, boolean hasRows) {}
