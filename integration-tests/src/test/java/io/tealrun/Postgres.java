package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server of the tests' own, on loopback, from Debian's package. */
final class Postgres implements AutoCloseable {
  static final String PASSWORD = "s3cret-pw";

  private final Path folder = Files.createTempDirectory("postgres");
  private final int port;

  Postgres() throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(folder.resolve("password"), PASSWORD);
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        "teal",
        "--pwfile=password",
        "-A",
        "scram-sha-256",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", "-h 127.0.0.1 -k '' -F -p " + port);
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  JdbcSource source(String query) {
    return JdbcSource.of(url(), query).user("teal").password(PASSWORD);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), "teal", PASSWORD);
  }

  /** Returns once a query yields true. */
  void await(String condition) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      boolean holds = false;
      while (!holds) {
        try (ResultSet row = statement.executeQuery("SELECT (" + condition + "), pg_sleep(0.01)")) {
          holds = row.next() && row.getBoolean(1);
        }
      }
    }
  }

  private void run(String program, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("/usr/sbin/runuser", "-u", "postgres", "--")); // It refuses root.
    }
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      command.add(versions.max(Comparator.naturalOrder()).orElseThrow() + "/bin/" + program);
    }
    command.addAll(List.of(args));
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    assertThat(process.onExit().join().exitValue()).as(Files.readString(output)).isZero();
  }

  @Override
  public void close() throws IOException {
    run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
    io.tealrun.internal.storage.LocalLocation.deleteTree(folder);
  }
}
