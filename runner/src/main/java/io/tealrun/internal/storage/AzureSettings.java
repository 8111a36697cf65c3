package io.tealrun.internal.storage;

import com.azure.core.credential.TokenCredential;
import io.tealrun.TealrunException;
import io.tealrun.internal.http.WebAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a connection signs in to Azure, and where. Holding one loads no class of Azure's. */
public record AzureSettings(
    Optional<SignIn> signIn,
    Optional<WebAddress> storageEndpoint,
    Optional<WebAddress> apiEndpoint) {
  public static final String ONELAKE_HOST = "onelake.dfs.fabric.microsoft.com";

  /** Where tokens come from. */
  public sealed interface SignIn {}

  /** Gives tokens for any service. */
  public record Credential(TokenCredential credential) implements SignIn {}

  /** Gives tokens for storage alone. */
  public record StorageToken(String origin, Supplier<String> text) implements SignIn {
    public static StorageToken in(Path file) {
      return new StorageToken("the token file " + file, () -> read(file));
    }

    private static String read(Path file) {
      try {
        return Files.readString(file);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Takes from the environment whatever is null. */
  public static AzureSettings of(
      @Nullable SignIn signIn, @Nullable String storageEndpoint, @Nullable String apiEndpoint) {
    return new AzureSettings(
        Optional.ofNullable(signIn)
            .or(
                () ->
                    variable("AZURE_STORAGE_TOKEN")
                        .map(text -> new StorageToken("AZURE_STORAGE_TOKEN", () -> text)))
            .or(() -> variable("TEALRUN_TOKEN_FILE").map(file -> StorageToken.in(Path.of(file)))),
        endpointOr(storageEndpoint, "TEALRUN_STORAGE_ENDPOINT"),
        endpointOr(apiEndpoint, "TEALRUN_API_ENDPOINT"));
  }

  private static Optional<WebAddress> endpointOr(@Nullable String given, String variable) {
    return Optional.ofNullable(given).or(() -> variable(variable)).map(AzureSettings::endpoint);
  }

  /** Refuses a URL that is no safe place for a token. */
  public static WebAddress endpoint(String text) {
    WebAddress address = WebAddress.parse(text);
    if (address.isExposed()) {
      throw new TealrunException(
          "The endpoint " + address + " is plain http, which would expose the token. Use https.");
    } else if (!address.url().toString().equals(address.toString())) {
      throw new TealrunException(
          "The endpoint must be a base URL, without a user or a query: " + address);
    }
    return address;
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
  }
}
