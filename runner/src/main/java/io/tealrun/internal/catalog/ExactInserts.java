package io.tealrun.internal.catalog;

import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.FileReads;
import io.tealrun.internal.files.InsertFromFiles;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.TargetTypes;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a session's bound statements so that an INSERT into one of DuckDB's own tables changes no
 * value of a file.
 */
final class ExactInserts {
  private final Session session;
  private final FileReads reads;
  private final BoundRunner runner;

  /** The columns of the files that the latest statement reads. */
  private final List<FileColumn> fileColumns = new ArrayList<>();

  private Supplier<TargetTypes> expected = () -> TargetTypes.NONE;

  ExactInserts(Session session, FileReads reads, BoundRunner runner) {
    this.session = session;
    this.reads = reads;
    this.runner = runner;
  }

  /** Says which columns the rows of files may go to, outside such an INSERT. */
  void expect(Supplier<TargetTypes> types) {
    expected = types;
    reads.expect(types);
  }

  void startStatement() {
    fileColumns.clear();
  }

  void noteFiles(List<FileColumn> columns) {
    fileColumns.addAll(columns);
  }

  <T> T run(Statement written, Statement bound, Function<String, T> action) {
    // COPY has become an INSERT that is exact already.
    Optional<InsertFromFiles> insert =
        written.parsed() instanceof ParsedStatement.CopyFrom
            ? Optional.empty()
            : InsertFromFiles.of(bound, session);
    if (insert.isEmpty()) {
      return runner.run(written, bound, /* readsRows= */ true, action);
    }
    reads.expect(insert.get()::targetTypes);
    try {
      return runner.run(
          written,
          bound,
          /* readsRows= */ true,
          sql -> action.apply(fileColumns.isEmpty() ? sql : exact(written, bound.withText(sql))));
    } finally {
      reads.expect(expected);
    }
  }

  private String exact(Statement written, Statement insert) {
    return InsertFromFiles.of(insert, session)
        .orElseThrow()
        .exact(fileColumns, written.references(new DuckParser(session)).paths());
  }
}
