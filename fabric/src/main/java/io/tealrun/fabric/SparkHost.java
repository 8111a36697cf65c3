package io.tealrun.fabric;

import java.lang.reflect.InvocationTargetException;

/** What the job needs of Fabric's runtime, whose classes are there only when it runs. */
record SparkHost(ClassLoader loader) {
  /** The cluster counts a job that never starts a Spark session as failed. */
  void startSession() throws ReflectiveOperationException {
    Object builder = load("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    builder.getClass().getMethod("getOrCreate").invoke(builder);
  }

  /** Any of tealrun's threads may ask, and the runtime's code has to find its own classes. */
  String token(String audience) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return (String)
          load("notebookutils.credentials")
              .getMethod("getToken", String.class)
              .invoke(null, audience);
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw new IllegalStateException(
          "notebookutils gave no token for " + audience + ": " + cause, cause);
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private Class<?> load(String name) {
    try {
      return loader.loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "This jar is for a Spark job definition in Fabric, and there is no "
              + name
              + " here. Elsewhere, use the tealrun command.",
          e);
    }
  }
}
