package io.tealrun.internal.source;

import io.tealrun.JdbcSource;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Connects through any driver in sight. DriverManager alone ignores a context class loader's. */
final class JdbcDrivers {
  private static final Pattern POSTGRES_URL =
      Pattern.compile("jdbc:postgresql:(//[^/@?]*/)?[^/?]*(\\?([^%]|%\\p{XDigit}{2})*+)?");

  private JdbcDrivers() {}

  static Connection connect(JdbcSource source, Dialect dialect, ClassLoader loader)
      throws SQLException {
    // This driver would log a malformed URL, password and all.
    if (source.url().startsWith("jdbc:postgresql:")
        && !POSTGRES_URL.matcher(source.url()).matches()) {
      throw new SQLException(
          "Write the url as jdbc:postgresql://host:port/database, and give user and password apart from it.");
    }
    var properties = new Properties();
    dialect
        .defaultProperties()
        .forEach(
            (name, value) -> {
              if (!source.url().contains(name + "=")) {
                properties.put(name, value);
              }
            });
    properties.putAll(source.properties());
    try {
      // One at a time, since some drivers take long to load.
      Connection found =
          firstConnection(ServiceLoader.load(Driver.class, loader), source.url(), properties);
      if (found == null) {
        found = firstConnection(DriverManager.drivers().toList(), source.url(), properties);
      }
      if (found != null) {
        return found;
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new SQLException("A JDBC driver cannot be loaded: " + e.getMessage(), e);
    }
    throw new SQLException(
        "No JDBC driver takes this url. Put the driver's jar on the class path, or in the folder that --drivers names.");
  }

  private static @Nullable Connection firstConnection(
      Iterable<Driver> drivers, String url, Properties properties) throws SQLException {
    for (Driver driver : drivers) {
      Connection connection = driver.acceptsURL(url) ? driver.connect(url, properties) : null;
      if (connection != null) {
        return connection;
      }
    }
    return null;
  }
}
