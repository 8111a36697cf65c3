package io.tealrun.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.TealrunDriver;
import io.tealrun.internal.duckdb.KeptRows;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link DatabaseMetaData} in which a lakehouse differs from DuckDB, whose own
 * answers the rest. The catalog is the lakehouse.
 */
final class JdbcMetaData {
  private static final String VERSION =
      requireNonNullElse(JdbcMetaData.class.getPackage().getImplementationVersion(), "unknown");

  private final JdbcConnection connection;

  JdbcMetaData(JdbcConnection connection) {
    this.connection = connection;
  }

  private ResultSet resultSet(Function<CatalogRows, KeptRows> rows) throws SQLException {
    JdbcTarget target = connection.target();
    return new JdbcResultSet(target, rows.apply(new CatalogRows(target)).open(), 0, null).proxy();
  }

  public ResultSet getCatalogs() throws SQLException {
    return resultSet(CatalogRows::catalogs);
  }

  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schema)
      throws SQLException {
    return resultSet(rows -> rows.schemas(new NameFilter(catalog, schema, null)));
  }

  public ResultSet getTableTypes() throws SQLException {
    return resultSet(CatalogRows::tableTypes);
  }

  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    return resultSet(
        rows ->
            rows.tables(
                new NameFilter(catalog, schema, table),
                types == null ? CatalogRows.TYPES : Arrays.asList(types)));
  }

  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return resultSet(
        rows -> rows.columns(new NameFilter(catalog, schema, table), NameFilter.like(column)));
  }

  public Connection getConnection() {
    return connection.proxy();
  }

  public @Nullable String getURL() throws SQLException {
    return connection
        .target()
        .lakehouse()
        .address()
        .map(own -> TealrunDriver.PREFIX + own.workspace() + "/" + own.item())
        .orElse(null);
  }

  public boolean isReadOnly() {
    return connection.isReadOnly();
  }

  public String getDatabaseProductName() {
    return "tealrun";
  }

  public String getDatabaseProductVersion() {
    return VERSION;
  }

  public String getDriverName() {
    return "tealrun";
  }

  public String getDriverVersion() {
    return VERSION;
  }

  public String getCatalogTerm() {
    return "lakehouse";
  }

  public String getSearchStringEscape() {
    return "\\";
  }

  public boolean supportsBatchUpdates() {
    return true;
  }

  public boolean supportsGetGeneratedKeys() {
    return false;
  }

  public boolean supportsTransactions() {
    return false;
  }

  public boolean supportsMultipleTransactions() {
    return false;
  }

  public boolean supportsDataDefinitionAndDataManipulationTransactions() {
    return false;
  }

  public boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_NONE;
  }

  public int getDefaultTransactionIsolation() {
    return Connection.TRANSACTION_NONE;
  }
}
