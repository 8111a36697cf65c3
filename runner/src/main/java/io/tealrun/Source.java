package io.tealrun;

/** Rows that come from outside the lakehouse. Immutable, so threads may share it. */
public interface Source {}
