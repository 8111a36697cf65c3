package io.tealrun;

/**
 * A column of a result.
 *
 * @param type its DuckDB type, such as {@code DECIMAL(10,2)}
 */
public record Column(String name, String type) {}
