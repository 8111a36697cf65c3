package io.tealrun.onelake;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tealrun.TealrunBuilder;
import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * OneLake and Fabric's REST API on a loopback port, in memory, written from Microsoft's
 * specification. The caller closes it. Threads may share it.
 */
public final class OneLakeServer implements AutoCloseable {
  /** The identity that may write in every workspace. */
  public static final String OWNER = "owner";

  private final HttpServer http;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Path caches = Files.createTempDirectory("onelake-caches");
  private final Tokens tokens = new Tokens();
  private final List<Workspace> workspaces = new CopyOnWriteArrayList<>();
  private final DfsApi dfs = new DfsApi(workspaces);
  private final FabricApi fabric = new FabricApi(workspaces);
  private final RefreshApi refreshes = new RefreshApi(workspaces);
  private volatile Instant throttledUntil = Instant.EPOCH;
  private final List<Traffic.Call> calls = new ArrayList<>();
  private FaultPlan faults = FaultPlan.NONE;
  private volatile Hold hold = request -> {};
  private volatile int pageSize = 5000;

  /** Keeps a request waiting. Any number of requests may be held at once. */
  public interface Hold {
    void await(Request request) throws InterruptedException;
  }

  /** Starts a server without workspaces. */
  public OneLakeServer() throws IOException {
    // Without TCP_NODELAY, each answer with a body waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    http =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 256);
    http.createContext("/", this::serve);
    http.setExecutor(threads);
    http.start();
  }

  /** The address of both APIs. */
  public String endpoint() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  public Workspace addWorkspace(String name) {
    var workspace = new Workspace(name);
    workspaces.add(workspace);
    return workspace;
  }

  public Tokens tokens() {
    return tokens;
  }

  /** Points a connection here, signed in as {@link #OWNER}, with an empty cache of its own. */
  public TealrunBuilder configure(TealrunBuilder builder) {
    return configureWithoutCredential(builder)
        .credential(tokens.credential(OWNER, Duration.ofHours(1)));
  }

  /** As {@link #configure}, for a caller who goes on to give a credential or token. */
  public TealrunBuilder configureWithoutCredential(TealrunBuilder builder) {
    return builder
        .storageEndpoint(endpoint())
        .apiEndpoint(endpoint())
        .cacheFolder(caches.resolve(UUID.randomUUID().toString()));
  }

  /** Delays every request from now on. */
  public void latency(Duration latency) {
    hold(request -> TimeUnit.NANOSECONDS.sleep(latency.toNanos()));
  }

  /** Answers each request from now on only once {@code hold} has let it go. */
  public void hold(Hold hold) {
    this.hold = hold;
  }

  /** Answers every request with 429, and the seconds that are left, for this long. */
  public void throttle(Duration time) {
    throttledUntil = Instant.now().plus(time);
  }

  /** The most entries in one page of any listing. */
  public void pageSize(int pageSize) {
    this.pageSize = pageSize;
  }

  public synchronized void faults(FaultPlan faults) {
    this.faults = faults;
  }

  /** The requests since this was last called. */
  public synchronized Traffic takeTraffic() {
    var traffic = new Traffic(calls);
    calls.clear();
    return traffic;
  }

  private void serve(HttpExchange exchange) throws IOException {
    var request = new Request(exchange);
    try {
      hold.await(request);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The server is closing");
    }
    Fault fault = faultOf(request);
    Optional<String> identity = tokens.identityOf(request);
    Reply reply =
        switch (fault) {
          case THROTTLED ->
              Reply.error(request, 429, "RequestBlocked").with("Retry-After", secondsThrottled());
          case INTERNAL_ERROR -> Reply.error(request, 500, "InternalError");
          case UNAVAILABLE, CUT_REQUEST -> Reply.error(request, 503, "ServerBusy");
          case NONE, CUT_BODY, LOST_REPLY, APPLIED_THEN_ERROR -> apply(request, identity);
        };
    if (fault == Fault.APPLIED_THEN_ERROR) {
      reply = Reply.error(request, 500, "OperationTimedOut");
    }
    boolean silent = fault == Fault.CUT_REQUEST || fault == Fault.LOST_REPLY;
    int length = silent ? 0 : fault == Fault.CUT_BODY ? reply.length() / 2 : reply.length();
    count(
        new Traffic.Call(request, identity.orElse(""), fault, silent ? 0 : reply.status(), length));
    if (!silent) {
      reply.send(exchange, length);
    }
    if (silent || length < reply.length()) {
      // The JDK's server closes the connection of a handler that throws.
      throw new IOException("Cut on purpose");
    }
    exchange.close();
  }

  private Reply apply(Request request, Optional<String> identity) {
    try {
      String caller = identity.orElseThrow(() -> new Refusal(401, "Unauthorized"));
      return request.isRest()
          ? refreshes
              .answer(request, caller)
              .orElseGet(() -> fabric.answer(request, caller, pageSize))
          : dfs.answer(request, caller, pageSize);
    } catch (Refusal refusal) {
      return refusal.replyTo(request);
    }
  }

  private synchronized Fault faultOf(Request request) {
    return secondsThrottled() > 0 ? Fault.THROTTLED : faults.faultOf(request);
  }

  private long secondsThrottled() {
    return Math.max(0, (Duration.between(Instant.now(), throttledUntil).toMillis() + 999) / 1000);
  }

  private synchronized void count(Traffic.Call call) {
    calls.add(call);
  }

  @Override
  public void close() throws IOException {
    http.stop(0);
    threads.shutdownNow();
    LocalLocation.deleteTree(caches);
  }
}
