package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A MariaDB server of the tests' own, on loopback, from Debian's package. */
final class MariaDb implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("mariadb");

  private final ServerProcess server;

  MariaDb() throws IOException {
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path log = folder.resolve("install.log");
    Process install =
        program("/usr/bin/mariadb-install-db", "--auth-root-authentication-method=normal")
            .redirectOutput(log.toFile())
            .start();
    assertThat(install.onExit().join().exitValue()).as(Files.readString(log)).isZero();
    server =
        new ServerProcess(
            program(
                "/usr/sbin/mariadbd",
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--default-time-zone=-03:00", // No test's zone, so that none passes by luck.
                "--sql-mode="),
            Pattern.compile("socket: .* port: (\\d+)"));
  }

  String url() {
    return "jdbc:mariadb://127.0.0.1:" + server.port() + "/test?user=root";
  }

  private ProcessBuilder program(String path, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                path,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=8M"));
    command.addAll(List.of(options));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  @Override
  public void close() throws IOException {
    server.close();
    LocalLocation.deleteTree(folder);
  }
}
