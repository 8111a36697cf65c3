package io.tealrun.internal.storage.azure;

import java.io.IOException;
import java.util.Date;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.azurebfs.extensions.CustomTokenProviderAdaptee;
import org.jspecify.annotations.Nullable;

/** Gives the ABFS driver a connection's tokens. The driver instantiates this class by name. */
public final class AbfsTokenProvider implements CustomTokenProviderAdaptee {
  /** Carries the tokens to their driver, so that no static registry has to. */
  static final class Carrier extends Configuration {
    private final TokenCache tokens;

    Carrier(TokenCache tokens) {
      super(/* loadDefaults= */ false);
      this.tokens = tokens;
      setClassLoader(AbfsTokenProvider.class.getClassLoader());
      set("fs.azure.account.auth.type", "Custom");
      set("fs.azure.account.oauth.provider.type", AbfsTokenProvider.class.getName());
      setInt("fs.azure.custom.token.fetch.retry.count", 0);
    }
  }

  private @Nullable TokenCache tokens;

  @Override
  public void initialize(Configuration configuration, String account) {
    tokens = ((Carrier) configuration).tokens;
  }

  @Override
  public String getAccessToken() throws IOException {
    return Objects.requireNonNull(tokens).get();
  }

  /** Long past, so that the driver keeps no token and asks for every request. */
  @Override
  public Date getExpiryTime() {
    return Date.from(java.time.Instant.EPOCH);
  }
}
