package io.tealrun;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;

/**
 * H2 under another database's URL, for those that the tests have no server of. It shows which calls
 * tealrun makes, and nothing of how the real database answers them.
 */
final class StandInDriver extends org.h2.Driver implements AutoCloseable {
  private final String url;
  private final String h2Url;
  private final boolean hasJavaTime;

  /** Without {@code java.time}, it refuses those classes as Snowflake's driver does. */
  StandInDriver(String url, String h2Url, boolean hasJavaTime) throws SQLException {
    this.url = url;
    this.h2Url = h2Url;
    this.hasJavaTime = hasJavaTime;
    DriverManager.registerDriver(this);
  }

  @Override
  public boolean acceptsURL(String given) {
    return url.equals(given);
  }

  @Override
  public Connection connect(String given, Properties properties) throws SQLException {
    return acceptsURL(given)
        ? (Connection) wrap(Connection.class, super.connect(h2Url, properties))
        : null;
  }

  private Object wrap(Class<?> type, Object real) {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, args) -> call(real, method, args == null ? new Object[0] : args));
  }

  private Object call(Object real, Method method, Object[] args) throws Throwable {
    if (!hasJavaTime && Arrays.stream(args).anyMatch(StandInDriver::isJavaTime)) {
      throw new SQLException("The type is unsupported");
    } else if (method.getName().equals("execute")
        && args[0].toString().startsWith("ALTER SESSION")) {
      return false;
    }
    try {
      Object result = method.invoke(real, args);
      return result instanceof Statement || result instanceof ResultSet
          ? wrap(method.getReturnType(), result)
          : result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static boolean isJavaTime(Object argument) {
    return argument != null
        && (argument instanceof Class<?> type ? type : argument.getClass())
            .getPackageName()
            .equals("java.time");
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(this);
  }
}
