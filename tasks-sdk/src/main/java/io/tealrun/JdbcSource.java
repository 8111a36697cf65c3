package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.net.URL;
import java.util.Map;

/** The rows of a query on a JDBC database. Immutable; its text shows no credential. */
public final class JdbcSource extends ImmutableValue<JdbcSource> implements Source {
  private static final Attribute<String> URL = new Attribute<>("url");
  private static final Attribute<String> QUERY = new Attribute<>("query");
  private static final Attribute<Map<String, String>> PROPERTIES =
      new Attribute<>("properties", Map.of());
  private static final Attribute<Map<String, String>> PARAMS_FROM =
      new Attribute<>("paramsFrom", Map.of());

  private JdbcSource(Map<Attribute<?>, Object> values) {
    super(values, JdbcSource::new);
  }

  /**
   * The rows of a query.
   *
   * @param url a JDBC URL, whose driver is on the class path or in the context class loader
   * @param query in the database's own dialect; each {@code $name} is bound as a parameter
   */
  public static JdbcSource of(String url, String query) {
    if (!url.startsWith("jdbc:")) {
      throw new InvalidPipelineException(
          "A database's url starts with jdbc:, as in jdbc:postgresql://host/name.");
    }
    if (query.isBlank()) {
      throw new InvalidPipelineException("The database query is empty.");
    }
    return new JdbcSource(Map.of()).with(URL, url).with(QUERY, query);
  }

  public String url() {
    return get(URL);
  }

  public String query() {
    return get(QUERY);
  }

  public JdbcSource user(String user) {
    return property("user", user);
  }

  public JdbcSource password(String password) {
    return property("password", password);
  }

  /** Sets one of the driver's connection properties. */
  public JdbcSource property(String name, String value) {
    return withEntry(PROPERTIES, name, requireNonNull(value, name));
  }

  /** For the driver, including {@code user} and {@code password}. */
  public Map<String, String> properties() {
    return get(PROPERTIES);
  }

  /**
   * Gives {@code $name} the one value that a lakehouse query returns. As in a task file, a stand-in
   * for a table that does not exist yet may come first.
   */
  public JdbcSource paramFrom(String name, String lakehouseSql) {
    return withEntry(PARAMS_FROM, name, lakehouseSql);
  }

  public Map<String, String> paramsFrom() {
    return get(PARAMS_FROM);
  }

  @Override
  public String toString() {
    return Runner.get().jdbcAddress(url()) + ": " + query().strip();
  }
}
