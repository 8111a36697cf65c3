package io.tealrun.internal.source;

import io.tealrun.JdbcSource;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Connects through any driver in sight. DriverManager alone ignores a context class loader's. */
final class JdbcDrivers {
  private static final Pattern POSTGRES_URL =
      Pattern.compile("jdbc:postgresql:(//[^/@?]*/)?[^/?]*(\\?([^%]|%\\p{XDigit}{2})*+)?");

  private JdbcDrivers() {}

  static boolean isPostgres(JdbcSource source) {
    return source.url().startsWith("jdbc:postgresql:");
  }

  static Connection connect(JdbcSource source, ClassLoader loader) throws SQLException {
    // This driver would log a malformed URL, password and all.
    if (isPostgres(source) && !POSTGRES_URL.matcher(source.url()).matches()) {
      throw new SQLException(
          "Write the url as jdbc:postgresql://host:port/database, and give user and password apart from it.");
    }
    var properties = new Properties();
    properties.putAll(source.properties());
    for (Driver driver : drivers(loader)) {
      Connection connection =
          driver.acceptsURL(source.url()) ? driver.connect(source.url(), properties) : null;
      if (connection != null) {
        return connection;
      }
    }
    throw new SQLException(
        "No JDBC driver takes this url. Put the driver's jar on the class path, or in the folder that --drivers names.");
  }

  private static List<Driver> drivers(ClassLoader loader) throws SQLException {
    try {
      return Stream.concat(
              ServiceLoader.load(Driver.class, loader).stream().map(ServiceLoader.Provider::get),
              DriverManager.drivers())
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new SQLException("A JDBC driver cannot be loaded: " + e.getMessage(), e);
    }
  }
}
