package io.tealrun.internal.storage.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.storage.AzureSettings.StorageToken;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.util.Redaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** One identity's token for one service, renewed before it expires. Threads may share it. */
final class TokenCache {
  private static final Duration MARGIN = Duration.ofMinutes(5);
  private static final Pattern PADDING = Pattern.compile("(?i)^\\uFEFF?\\s*(Bearer +)?|\\s+$");
  private static final Pattern WELL_FORMED = Pattern.compile("[!-~]+");

  private record Token(String text, Instant expiry) {}

  private final String origin;
  private final Supplier<Token> source;
  private @Nullable Token current;
  private Instant renewal = Instant.MIN;
  private boolean rejected;

  private TokenCache(String origin, Supplier<Token> source) {
    this.origin = origin;
    this.source = source;
  }

  static TokenCache of(String origin, Supplier<TokenCredential> credential, String scope) {
    return new TokenCache(
        origin,
        () -> {
          AccessToken token =
              credential.get().getTokenSync(new TokenRequestContext().addScopes(scope));
          return new Token(token.getToken(), token.getExpiresAt().toInstant());
        });
  }

  static TokenCache of(StorageToken given) {
    return new TokenCache(
        given.origin(),
        () -> {
          String text =
              PADDING.matcher(Objects.requireNonNullElse(given.text().get(), "")).replaceAll("");
          return new Token(text, statedExpiry(text).orElse(Instant.now().plus(MARGIN)));
        });
  }

  private static Optional<Instant> statedExpiry(String text) {
    String[] parts = text.split("\\.", -1);
    if (parts.length != 3) {
      return Optional.empty();
    }
    try {
      JsonNode expiry =
          Json.parse(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8)).path("exp");
      return expiry.isNumber()
          ? Optional.of(Instant.ofEpochSecond(expiry.asLong()))
          : Optional.empty();
    } catch (UncheckedIOException | IllegalArgumentException notAJwt) {
      return Optional.empty();
    }
  }

  /** Sends a request, and once more with a new token if the server does not accept the first. */
  <T> T authorized(IOFunction<String, T> request) throws IOException {
    String token = get();
    try {
      return request.apply(token);
    } catch (AzureException e) {
      if (e.status() != 401) {
        throw e;
      }
      reject(token);
      return request.apply(get());
    }
  }

  synchronized String get() throws AzureException {
    Instant now = Instant.now();
    Token token = current;
    if (token == null || rejected || !now.isBefore(renewal)) {
      try {
        token = fetch();
      } catch (AzureException e) {
        // A renewal that fails early is tried again while the old token lasts.
        if (token == null || rejected || !now.isBefore(token.expiry())) {
          throw e;
        }
      }
      Duration halfLife = Duration.between(now, token.expiry()).dividedBy(2);
      renewal = token.expiry().minus(Collections.min(List.of(MARGIN, halfLife)));
      current = token;
      rejected = false;
    }
    return token.text();
  }

  private Token fetch() throws AzureException {
    Token token;
    try {
      token = source.get();
    } catch (RuntimeException e) {
      throw new AzureException(
          "Cannot get a token from "
              + origin
              + ". Sign in with az login, set AZURE_STORAGE_TOKEN, or give a working credential or token file. The cause: "
              + redact(Objects.requireNonNullElse(e.getMessage(), e.toString())));
    }
    if (!WELL_FORMED.matcher(token.text()).matches()) {
      throw new AzureException(
          "What came from " + origin + " is not a token, which is one word of ASCII text.");
    }
    return token;
  }

  /** Has the next {@link #get} ask for a new token, unless another thread got one already. */
  private synchronized void reject(String text) {
    rejected |= current != null && current.text().equals(text);
  }

  /** Makes someone else's words safe to show. */
  private synchronized String redact(String words) {
    return Redaction.hideTokens(current == null ? words : words.replace(current.text(), "***"));
  }

  /** What to tell the user when {@code what} was answered with an error. */
  AzureException failure(String what, int status, String detail) {
    String answered =
        " answered HTTP " + status + (detail.isBlank() ? "" : " (" + redact(detail) + ")");
    String explanation =
        switch (status) {
          case AzureException.NO_ANSWER ->
              " gave no complete answer ("
                  + redact(detail)
                  + "). Check the network and the endpoint.";
          case 401 ->
              answered
                  + ": the token from "
                  + origin
                  + " has expired, or is for another tenant or service. Sign in again, or supply a fresh token.";
          case 403 ->
              answered
                  + ": the identity from "
                  + origin
                  + " is signed in but lacks permission. Ask for access: Contributor on a Fabric workspace, or Storage Blob Data Contributor on ADLS.";
          default -> answered + (AzureException.isTransient(status) ? ". Try again later." : ".");
        };
    return new AzureException(status, what + explanation);
  }
}
