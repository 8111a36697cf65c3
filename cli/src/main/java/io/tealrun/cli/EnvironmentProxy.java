package io.tealrun.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests through the proxies in HTTPS_PROXY and HTTP_PROXY, but for the hosts in NO_PROXY.
 */
final class EnvironmentProxy extends ProxySelector {
  /** This machine, and the link-local addresses at which a cloud hands it tokens. */
  private static final Pattern NEVER_PROXIED =
      Pattern.compile("localhost|\\[::1]|(127\\.\\d+|169\\.254)\\.\\d+\\.\\d+");

  private static final Pattern RANGE = Pattern.compile("([\\d.]+)/(\\d{1,2})");
  private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");

  /** By the scheme of the requests that each takes. */
  private final Map<String, URI> proxies = new HashMap<>();

  private final List<String> exceptions;
  private final ProxySelector otherwise;

  /** Java's own properties for a proxy win. */
  EnvironmentProxy(Map<String, String> environment, ProxySelector otherwise, PrintStream err) {
    this.otherwise = otherwise;
    this.exceptions =
        List.of(
            variable(environment, "no_proxy").orElse("").toLowerCase(Locale.ROOT).split("[,\\s]+"));
    for (String scheme : List.of("http", "https")) {
      Optional<String> given =
          variable(environment, scheme + "_proxy")
              .filter(unused -> System.getProperty(scheme + ".proxyHost") == null);
      Optional<URI> proxy = given.flatMap(EnvironmentProxy::parse);
      if (proxy.isPresent()) {
        proxies.put(scheme, proxy.get());
      } else if (given.isPresent()) {
        // The value is not shown, since it may hold a password.
        err.println(
            "warning: "
                + scheme.toUpperCase(Locale.ROOT)
                + "_PROXY is not used, because it does not look like http://host:port.");
      }
    }
  }

  static void install(Map<String, String> environment, PrintStream err) {
    var selector = new EnvironmentProxy(environment, ProxySelector.getDefault(), err);
    if (!selector.proxies.isEmpty()) {
      ProxySelector.setDefault(selector);
      Authenticator.setDefault(selector.new Passwords());
      // The JDK would otherwise send no password to a proxy of https requests.
      System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Stream.of(name, name.toUpperCase(Locale.ROOT))
        .map(environment::get)
        .filter(value -> value != null && !value.isBlank())
        .map(String::strip)
        .findFirst();
  }

  private static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text.contains("://") ? text : "http://" + text))
          .filter(url -> url.getHost() != null && "http".equalsIgnoreCase(url.getScheme()));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Proxy> select(URI url) {
    URI proxy = proxies.get(url.getScheme());
    if (proxy == null || url.getHost() == null) {
      return otherwise.select(url);
    }
    String host = url.getHost().toLowerCase(Locale.ROOT);
    int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
    return NEVER_PROXIED.matcher(host).matches()
            || exceptions.stream().anyMatch(entry -> covers(entry, host, port))
        ? List.of(Proxy.NO_PROXY)
        : List.of(new Proxy(Proxy.Type.HTTP, addressOf(proxy)));
  }

  private static InetSocketAddress addressOf(URI proxy) {
    return new InetSocketAddress(proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort());
  }

  /** An entry is *, a range of addresses, or a host with those under it and perhaps a port. */
  private static boolean covers(String entry, String host, int port) {
    Matcher range = RANGE.matcher(entry);
    if (range.matches()) {
      int free = Math.max(0, Integer.SIZE - Integer.parseInt(range.group(2)));
      return IPV4.matcher(host).matches()
          && IPV4.matcher(range.group(1)).matches()
          && address(host) >> free == address(range.group(1)) >> free;
    }
    String domain = "." + entry.replaceFirst("^\\*?\\.", "");
    return entry.equals("*")
        || (!entry.isEmpty()
            && (("." + host).endsWith(domain) || ("." + host + ":" + port).endsWith(domain)));
  }

  private static long address(String dotted) {
    return Stream.of(dotted.split("\\.", -1))
        .mapToLong(Long::parseLong)
        .reduce(0, (high, low) -> high << Byte.SIZE | low);
  }

  @Override
  public void connectFailed(URI url, SocketAddress address, IOException failure) {
    otherwise.connectFailed(url, address, failure);
  }

  /** Gives a proxy the user and password of its own URL, and nobody else any. */
  private final class Passwords extends Authenticator {
    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      return proxies.values().stream()
          .filter(
              proxy ->
                  getRequestorType() == RequestorType.PROXY
                      && addressOf(proxy)
                          .equals(new InetSocketAddress(getRequestingHost(), getRequestingPort()))
                      && proxy.getUserInfo() != null)
          .map(proxy -> proxy.getUserInfo().split(":", 2))
          .map(
              parts ->
                  new PasswordAuthentication(
                      parts[0], parts.length > 1 ? parts[1].toCharArray() : new char[0]))
          .findFirst()
          .orElse(null);
    }
  }
}
