package io.tealrun;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows of a query on a JDBC database. Immutable; its text shows no credential.
 *
 * @param url a JDBC URL, whose driver is on the class path or in the context class loader
 * @param query in the database's own dialect; each {@code $name} is bound as a parameter
 * @param properties for the driver, including {@code user} and {@code password}
 * @param paramsFrom the lakehouse SQL that gives each of these parameters its value
 */
public record JdbcSource(
    String url, String query, Map<String, String> properties, Map<String, String> paramsFrom)
    implements Source {
  public JdbcSource {
    if (!url.startsWith("jdbc:")) {
      throw new TealrunException(
          "A database's url starts with jdbc:, as in jdbc:postgresql://host/name.");
    }
    if (query.isBlank()) {
      throw new TealrunException("The database query is empty.");
    }
    properties = Map.copyOf(properties);
    paramsFrom = Collections.unmodifiableMap(new LinkedHashMap<>(paramsFrom));
  }

  public static JdbcSource of(String url, String query) {
    return new JdbcSource(url, query, Map.of(), Map.of());
  }

  public JdbcSource user(String user) {
    return property("user", user);
  }

  public JdbcSource password(String password) {
    return property("password", password);
  }

  /** Sets one of the driver's connection properties. */
  public JdbcSource property(String name, String value) {
    return new JdbcSource(url, query, with(properties, name, value), paramsFrom);
  }

  /**
   * Gives {@code $name} the one value that a lakehouse query returns. As in a task file, a stand-in
   * for a table that does not exist yet may come first.
   */
  public JdbcSource paramFrom(String name, String lakehouseSql) {
    return new JdbcSource(url, query, properties, with(paramsFrom, name, lakehouseSql));
  }

  private static Map<String, String> with(Map<String, String> map, String name, String value) {
    Map<String, String> copy = new LinkedHashMap<>(map);
    copy.put(name, value);
    return copy;
  }

  @Override
  public String toString() {
    return Runner.get().jdbcAddress(url) + ": " + query.strip();
  }
}
