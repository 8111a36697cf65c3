package io.tealrun;

/** A parameter value that is inserted as SQL, unchecked. Never make one from untrusted text. */
public record RawSql(String sql) {}
