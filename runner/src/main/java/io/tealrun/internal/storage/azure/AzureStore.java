package io.tealrun.internal.storage.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.DefaultAzureCredentialBuilder;
import io.tealrun.TealrunException;
import io.tealrun.internal.http.WebAddress;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** One connection's access to OneLake and ADLS Gen2, under one identity. */
public final class AzureStore implements Store {
  private static final String STORAGE_SCOPE = "https://storage.azure.com/.default";

  private static final Pattern URL = Pattern.compile("(?is)(abfss?)://([^/]+)@([^/@]+)(/.*)?");
  private static final Pattern SIGNATURE = Pattern.compile("(?i)[?&]sig=");
  private static final Pattern ONELAKE =
      Pattern.compile("[a-z0-9.-]+\\.dfs\\.fabric\\.microsoft\\.com");
  private static final Pattern ADLS = Pattern.compile("[a-z0-9]+\\.dfs\\.core\\.windows\\.net");
  private static final Pattern CONTAINER = Pattern.compile("[\\w$-]+");

  /**
   * Where a location's requests go.
   *
   * @param home the folder that has to exist before anything in it counts as absent
   */
  record Route(ContainerClient container, String home, String path) {}

  private final Optional<WebAddress> endpoint;
  private final TokenCache tokens;
  private final FabricApi api;
  private final FabricNameResolver names;
  private final Map<List<Object>, ContainerClient> containers = new HashMap<>();
  private final Set<List<Object>> homesSeen = ConcurrentHashMap.newKeySet();

  private AzureStore(
      AzureSettings settings,
      TokenCache tokens,
      Optional<Function<String, TokenCache>> tokensByScope) {
    this.endpoint = settings.storageEndpoint();
    this.tokens = tokens;
    this.api = new FabricApi(settings.apiEndpoint(), tokensByScope);
    this.names = new FabricNameResolver(api);
  }

  /** Makes no request, and asks for no token. */
  public static Store open(AzureSettings settings) {
    AzureSettings.SignIn signIn = settings.signIn().orElse(null);
    if (signIn instanceof AzureSettings.StorageToken token) {
      return new AzureStore(settings, TokenCache.of(token), Optional.empty());
    }
    String origin = signIn == null ? "Azure's default credential chain" : "the given credential";
    Supplier<TokenCredential> credential =
        signIn instanceof AzureSettings.Credential given
            ? given::credential
            : () -> new DefaultAzureCredentialBuilder().build();
    return new AzureStore(
        settings,
        TokenCache.of(origin, credential, STORAGE_SCOPE),
        Optional.of(scope -> TokenCache.of(origin, credential, scope)));
  }

  @Override
  public Location locate(String url) {
    Matcher parts = URL.matcher(url);
    if (SIGNATURE.matcher(url).find()) {
      throw new TealrunException(
          "An abfss URL takes no SAS signature. Leave it out, and sign in with a credential or a token.");
    } else if (!parts.matches()) {
      throw new TealrunException(
          url + " should look like abfss://container@account.dfs.core.windows.net/path.");
    }
    String host = parts.group(3).toLowerCase(Locale.ROOT);
    if (!isOneLake(host) && !ADLS.matcher(host).matches() && !isEndpoint(host)) {
      throw new TealrunException(
          host
              + " is neither OneLake, ADLS nor the storage endpoint, so it gets no token. Check the URL.");
    } else if (!isOneLake(host) && !CONTAINER.matcher(parts.group(2)).matches()) {
      throw new TealrunException(
          "'" + parts.group(2) + "' is not a container name. Check the URL.");
    }
    return new AzureLocation(this, parts.group(1), parts.group(2), host, List.of())
        .resolve(Objects.requireNonNullElse(parts.group(4), ""));
  }

  static boolean isOneLake(String host) {
    return ONELAKE.matcher(host).matches();
  }

  private boolean isEndpoint(String host) {
    return endpoint
        .map(WebAddress::url)
        .filter(url -> host.equals(url.host()) || host.equals(url.host() + ":" + url.port()))
        .isPresent();
  }

  /** The endpoint stands in for OneLake; one on this machine is an emulator of every host. */
  HttpUrl server(String host) {
    return endpoint
        .filter(
            given ->
                given.isLoopback() || host.equals(AzureSettings.ONELAKE_HOST) || isEndpoint(host))
        .map(WebAddress::url)
        .orElseGet(() -> HttpUrl.get("https://" + host));
  }

  Route route(AzureLocation location) throws IOException {
    HttpUrl server = server(location.host());
    List<String> path = new ArrayList<>(location.path());
    if (!isOneLake(location.host()) || AbfsDriver.speaksBlobApi(server)) {
      return new Route(container(server, location.container()), "/", "/" + String.join("/", path));
    }
    FabricNameResolver.Address address =
        names.resolve(location.container(), path.isEmpty() ? "" : path.remove(0));
    path.add(0, address.item());
    return new Route(
        container(server, address.workspace()), "/" + address.item(), "/" + String.join("/", path));
  }

  private synchronized ContainerClient container(HttpUrl server, String name) throws IOException {
    List<Object> key = List.of(server, name);
    ContainerClient container = containers.get(key);
    if (container == null) {
      container = new ContainerClient(server, name, tokens);
      containers.put(key, container);
    }
    return container;
  }

  /** Has ids stand for names from now on, if the answer says that the tenant takes no names. */
  boolean givesUpNames(AzureException answer) {
    boolean refused =
        answer.status() == 400 && answer.toString().contains("FriendlyNameSupportDisabled");
    if (refused) {
      names.useOnlyIds();
    }
    return refused;
  }

  /** For the item that a location in OneLake is in. */
  public static FabricRefresh refresher(Location inItem) {
    return new FabricRefresh(itemOf(inItem));
  }

  /** For the lakehouse that a location in OneLake is in. */
  public static FabricLivy livy(Location inItem) {
    return new FabricLivy(itemOf(inItem));
  }

  private static FabricItem itemOf(Location inItem) {
    var location = (AzureLocation) inItem;
    AzureStore store = location.store();
    return new FabricItem(store.api, store.names, location.container(), location.path().get(0));
  }

  void sawHome(Route route) {
    homesSeen.add(List.of(route.container(), route.home()));
  }

  /** Keeps a missing workspace, lakehouse or container from looking like an empty one. */
  void requireHome(AzureLocation location, Route route) throws IOException {
    if (homesSeen.contains(List.of(route.container(), route.home()))) {
      return;
    }
    try {
      route.container().probe(route.home());
    } catch (AzureException e) {
      if (e.status() == 404) {
        throw new AzureException(missing(location, route, e.toString()));
      } else if (e.status() != 403) { // Access can be limited to some folders.
        throw e;
      }
    }
    sawHome(route);
  }

  private static String missing(AzureLocation location, Route route, String answer) {
    if (!isOneLake(location.host())) {
      return location.host()
          + " has no container '"
          + location.container()
          + "'. Check the name, or create it.";
    } else if (route.home().equals("/")
        || answer.contains("WorkspaceNotFound")
        || answer.contains("FilesystemNotFound")) {
      return "OneLake has no workspace '"
          + location.container()
          + "' that this identity can see. Check the name, or ask for access. A local folder is written ./"
          + location.container()
          + ".";
    }
    return "Workspace '"
        + location.container()
        + "' has no lakehouse or warehouse '"
        + location.path().get(0)
        + "'. Check the name, or create it in Fabric.";
  }

  @Override
  public synchronized void close() {
    containers.values().forEach(ContainerClient::close);
    containers.clear();
    api.close();
  }
}
