package io.tealrun.cli;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import java.io.InputStream;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Mono;

/** Runs a command inside Fabric, whose JVM it leaves as it is and whose tokens it uses. */
public final class Hosted {
  /** Fabric renews its tokens by itself, so it is simply asked again. */
  private static final Duration TOKEN_USE = Duration.ofMinutes(5);

  private Hosted() {}

  /**
   * Gives the exit status.
   *
   * @param tokens gives one for {@code storage} or for {@code pbi}, which serves Fabric's API too
   */
  public static int run(String[] args, UnaryOperator<String> tokens) {
    TokenCredential credential =
        request -> {
          String audience =
              request.getScopes().get(0).startsWith("https://storage.azure.com/")
                  ? "storage"
                  : "pbi";
          return Mono.fromSupplier(
              () ->
                  new AccessToken(
                      tokens.apply(audience), OffsetDateTime.now(ZoneOffset.UTC).plus(TOKEN_USE)));
        };
    return Main.run(
        new Host(
            InputStream::nullInputStream,
            System.out,
            System.err,
            System.getenv(),
            /* terminal= */ false,
            Optional.of(credential)),
        args);
  }
}
