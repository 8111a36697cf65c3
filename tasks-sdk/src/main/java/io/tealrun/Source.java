package io.tealrun;

/** Rows that come from outside the lakehouse. Immutable, so threads may share it. */
public sealed interface Source permits JdbcSource, RestSource {}
