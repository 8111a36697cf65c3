package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Runs the library on a class path without its optional S3 dependency. */
class WithoutAwsSdkTest {
  /** Runs inside the narrower class loader. */
  public static final class User implements Supplier<String> {
    @Override
    public String get() {
      try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
          Tealrun con =
              Tealrun.builder()
                  .workspace("s3://lake")
                  .lakehouse("sales")
                  .s3Endpoint("http://127.0.0.1:" + server.getLocalPort())
                  .s3Region("eu-north-1")
                  .s3Credentials("id", "key")
                  .build()) {
        return "connected, with tables " + con.tables();
      } catch (TealrunException | IOException e) {
        return e.getMessage();
      }
    }
  }

  @Test
  void anS3WorkspaceSaysWhatToAdd() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.contains("awssdk")) {
        jars.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      var user =
          (Supplier<?>) loader.loadClass(User.class.getName()).getConstructor().newInstance();
      assertThat(user.get())
          .asString()
          .contains("software.amazon.awssdk:s3", "software.amazon.awssdk:url-connection-client");
    }
  }
}
