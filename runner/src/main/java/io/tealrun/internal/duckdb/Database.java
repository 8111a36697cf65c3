package io.tealrun.internal.duckdb;

import io.tealrun.StatementProgress;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One in-memory DuckDB, whose sessions share its threads and memory. Threads may share it. */
public final class Database implements AutoCloseable {
  /** It has the CSV reader parse a column as the type of a cast, by other rules than the cast's. */
  public static final String DISABLED_OPTIMIZERS = "type_pushdown";

  private static final String CATALOG_PREFIX = "tealrun_";

  /** A regular expression for the names of sessions' catalogs. */
  public static final String CATALOG_NAMES = CATALOG_PREFIX + "[0-9]+";

  /** A condition on {@code database_name} that leaves out sessions' catalogs and the cache. */
  public static final String NOT_OWN_SQL =
      "database_name NOT SIMILAR TO '" + CATALOG_NAMES + "|" + CachedTables.DATABASE + "'";

  /** The options that users choose. */
  public record Settings(
      ZoneId timeZone,
      Optional<String> memoryLimit,
      Optional<Integer> threads,
      Optional<ExtensionFolder> extensions) {
    /** Without extensions. */
    public Settings(ZoneId timeZone, Optional<String> memoryLimit, Optional<Integer> threads) {
      this(timeZone, memoryLimit, threads, Optional.empty());
    }
  }

  private static final Duration WATCH_PERIOD = Duration.ofMillis(50);

  private final Settings settings;
  private final ScratchFolder scratch;
  private final DuckDBConnection root;
  private final ComparisonFault fault;
  private final JavaFunctions functions;
  private final Set<Session> open = ConcurrentHashMap.newKeySet();
  private final AtomicLong sessionIds = new AtomicLong();
  private final Thread interruptWatcher;
  private final Set<String> defined = new HashSet<>();
  private final DefaultSettings defaults = new DefaultSettings();
  private final CachedTables cachedTables = new CachedTables(this::execute);

  /**
   * DuckDB refuses a second statement on a busy connection. This database's own monitor would not
   * do, as {@link #close} holds it while it waits for {@link #cachedTables}.
   */
  private final Object rootLock = new Object();

  /** One at most, so that the next session takes it, and none sees its views in a listing. */
  private final AtomicReference<@Nullable DuckConnection> idle = new AtomicReference<>();

  private volatile Consumer<StatementProgress> listener = progress -> {};
  private volatile boolean mayHideNames;
  private volatile boolean closed;

  public Database(Settings settings) {
    this.settings = settings;
    try {
      scratch = new ScratchFolder();
    } catch (IOException e) {
      throw Failures.ofIo("Cannot make a temporary folder: " + e, e);
    }
    var options = new Properties();
    options.setProperty("temp_directory", spillFolder().toString());
    options.setProperty("disabled_optimizers", DISABLED_OPTIMIZERS);
    options.setProperty("autoinstall_known_extensions", "false");
    // It reads local files only, and would read a whole row group for a few of its rows.
    options.setProperty("disable_parquet_prefetching", "true");
    settings.memoryLimit().ifPresent(limit -> options.setProperty("memory_limit", limit));
    settings.threads().ifPresent(threads -> options.setProperty("threads", threads.toString()));
    if (settings.extensions().filter(ExtensionFolder::allowsUnsigned).isPresent()) {
      options.setProperty("allow_unsigned_extensions", "true");
    }
    try {
      root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
    } catch (SQLException e) {
      scratch.close();
      throw new TealrunException("DuckDB refused its settings: " + e.getMessage(), e);
    }
    try {
      fault = new ComparisonFault(root);
      if (settings.memoryLimit().isEmpty()) {
        MemoryLimit.setDefault(root);
      }
      if (settings.extensions().isPresent()) {
        settings.extensions().get().loadInto(root);
      }
    } catch (SQLException e) {
      closeRoot();
      throw new DuckException(e);
    } catch (TealrunException e) {
      closeRoot();
      throw e;
    }

    functions = new JavaFunctions(root, settings.timeZone());
    interruptWatcher =
        Threads.poll(
            "interrupt-watcher",
            WATCH_PERIOD,
            () -> open.forEach(session -> session.calls().watch()));
  }

  public Settings settings() {
    return settings;
  }

  public ZoneId timeZone() {
    return settings.timeZone();
  }

  public boolean isClosed() {
    return closed;
  }

  public JavaFunctions functions() {
    return functions;
  }

  /** What the driver says of DuckDB, on a connection of its own, which the caller closes. */
  public DatabaseMetaData metaData() throws SQLException {
    return root.duplicate().getMetaData();
  }

  /** A private folder that is deleted at close. */
  public Path scratch() {
    return scratch.path();
  }

  /** Opens a session, which the caller closes. */
  public Session session() {
    return session(List.of());
  }

  /** Opens a session that has run these SET statements of the user. */
  public synchronized Session session(List<String> userSettings) {
    if (closed) {
      throw new TealrunException("The connection is closed.");
    }
    DuckConnection connection = connectionFor(userSettings);
    var session = new Session(this, connection);
    open.add(session);
    try {
      if (open.size() == 1 && Files.exists(spillFolder())) {
        // DuckDB would go by the free disk space at its first spill for ever.
        execute("RESET max_temp_directory_size");
      }
      session.start();
    } catch (RuntimeException e) {
      connection.spend();
      session.close();
      throw e;
    }
    return session;
  }

  private Path spillFolder() {
    return scratch.path().resolve("spill");
  }

  /** Has it tell of slow statements, on any thread. */
  public void reportTo(Consumer<StatementProgress> newListener) {
    listener = newListener;
  }

  void report(StatementProgress progress) {
    listener.accept(progress);
  }

  /** Says that a setting or a macro may lead later SQL to a relation that it does not spell out. */
  void noteHiddenNames() {
    mayHideNames = true;
  }

  boolean mayHideNames() {
    return mayHideNames;
  }

  DefaultSettings defaults() {
    return defaults;
  }

  CachedTables cachedTables() {
    return cachedTables;
  }

  synchronized void defineOnce(String sql) {
    if (!defined.contains(sql)) {
      execute(sql);
      defined.add(sql);
    }
  }

  /** Takes back a session's connection, if that can serve another. */
  void ended(Session session, @Nullable DuckConnection reusable) {
    if (reusable != null) {
      keepIdle(reusable);
    }
    open.remove(session);
  }

  private void execute(String sql) {
    synchronized (rootLock) {
      try (java.sql.Statement statement = root.createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw new DuckException(e);
      }
    }
  }

  private DuckConnection connectionFor(List<String> userSettings) {
    DuckConnection last = idle.getAndSet(null);
    if (last != null && last.settings().equals(userSettings)) {
      return last;
    } else if (last != null) {
      last.close();
    }
    try {
      return new DuckConnection(
          root.duplicate(), fault, CATALOG_PREFIX + sessionIds.incrementAndGet(), userSettings);
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  private void keepIdle(DuckConnection connection) {
    Optional.ofNullable(idle.getAndSet(connection)).ifPresent(DuckConnection::close);
    if (closed) {
      closeIdle();
    }
  }

  private void closeIdle() {
    Optional.ofNullable(idle.getAndSet(null)).ifPresent(DuckConnection::close);
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    interruptWatcher.interrupt();
    open.forEach(Session::cancel);
    open.forEach(session -> session.calls().awaitCancelled());
    open.forEach(Session::close);
    closeIdle();
    closeRoot();
  }

  private void closeRoot() {
    try {
      root.close();
    } catch (SQLException e) {
      throw new DuckException(e);
    } finally {
      scratch.close();
    }
  }
}
