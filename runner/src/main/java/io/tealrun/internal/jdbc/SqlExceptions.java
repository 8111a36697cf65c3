package io.tealrun.internal.jdbc;

import io.tealrun.CancelledException;
import io.tealrun.CheckFailedException;
import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.ConcurrentWriteException;
import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.TableNotFoundException;
import io.tealrun.TealrunException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;

/** Gives tealrun's failures the types and states of JDBC's. The failure itself is the cause. */
public final class SqlExceptions {
  private SqlExceptions() {}

  /** Work that may fail in either way. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  public static <T> T translating(Work<T> work) throws SQLException {
    try {
      return work.run();
    } catch (TealrunException e) {
      throw of(e);
    }
  }

  static SQLException of(TealrunException failure) {
    String message = failure.getMessage();
    if (failure instanceof TableNotFoundException) {
      return new SQLSyntaxErrorException(message, "42S02", failure);
    } else if (failure instanceof QueryException) {
      return new SQLSyntaxErrorException(message, "42000", failure);
    } else if (failure instanceof CheckFailedException) {
      return new SQLIntegrityConstraintViolationException(message, "23000", failure);
    } else if (failure instanceof ConcurrentWriteException) {
      return new SQLTransactionRollbackException(message, "40001", failure);
    } else if (failure instanceof CommitOutcomeUnknownException) {
      // Not 40003: frameworks take that whole class for a rollback, and would write again.
      return new SQLException(message, "08007", failure);
    } else if (failure instanceof CancelledException) {
      return new SQLException(message, "57014", failure);
    }
    return new SQLException(
        message, failure instanceof StorageException ? "58030" : "HY000", failure);
  }

  static SQLException unsupported(String message) {
    return new SQLFeatureNotSupportedException(message, "0A000");
  }
}
