package io.tealrun.onelake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Stands in for Microsoft Entra: issues bearer tokens, and knows whose they are. */
public final class Tokens {
  public static final String STORAGE = "https://storage.azure.com";
  public static final String FABRIC = "https://api.fabric.microsoft.com";

  public static final String POWER_BI = "https://analysis.windows.net/powerbi/api";

  private record Grant(String identity, String audience, Instant expiry) {}

  private final Map<String, Grant> grants = new ConcurrentHashMap<>();

  Tokens() {}

  /** A token in the form of a JWT. */
  public String issue(String identity, String audience, Duration lifetime) {
    Instant expiry = Instant.now().plus(lifetime);
    ObjectNode claims =
        new ObjectMapper()
            .createObjectNode()
            .put("aud", audience)
            .put("sub", identity)
            .put("exp", expiry.getEpochSecond());
    String token =
        Stream.of("{\"alg\":\"RS256\"}", claims.toString(), UUID.randomUUID().toString())
            .map(
                part ->
                    Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
            .collect(joining("."));
    grants.put(token, new Grant(identity, audience, expiry));
    return token;
  }

  /** A credential that gets a new token, for the scope asked, each time. */
  public TokenCredential credential(String identity, Duration lifetime) {
    return context -> {
      String audience = context.getScopes().get(0).replaceFirst("/+[.]default$", "");
      OffsetDateTime expiry = OffsetDateTime.now(ZoneOffset.UTC).plus(lifetime);
      return Mono.just(new AccessToken(issue(identity, audience, lifetime), expiry));
    };
  }

  /** Ends the life of every token issued so far, whatever expiry it states. */
  public void expireAll() {
    grants.replaceAll((token, old) -> new Grant(old.identity(), old.audience(), Instant.EPOCH));
  }

  /** Every token issued so far, to check that none has leaked. */
  public Set<String> issued() {
    return Set.copyOf(grants.keySet());
  }

  /** Who sent a request, if its token is valid for the API that it asks. */
  Optional<String> identityOf(Request request) {
    return request
        .header("Authorization")
        .filter(header -> header.startsWith("Bearer "))
        .map(header -> grants.get(header.substring("Bearer ".length())))
        .filter(
            grant ->
                grant
                    .audience()
                    .equals(request.isPowerBi() ? POWER_BI : request.isRest() ? FABRIC : STORAGE))
        .filter(grant -> grant.expiry().isAfter(Instant.now()))
        .map(Grant::identity);
  }
}
