package io.tealrun.onelake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** An answer that has not been sent yet. */
final class Reply {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final int status;
  private final byte[] body;
  private final Map<String, String> headers = new HashMap<>();

  Reply(int status) {
    this(status, new byte[0]);
  }

  Reply(int status, byte[] body) {
    this.status = status;
    this.body = body;
  }

  static Reply json(int status, Map<String, ?> content) {
    return new Reply(status, JSON.valueToTree(content).toString().getBytes(UTF_8))
        .with("Content-Type", "application/json;charset=utf-8");
  }

  /** An error in the shape of the API that was asked. */
  static Reply error(Request request, int status, String code) {
    String message = code.replaceAll("(?<=[a-z])(?=[A-Z])", " ") + ".";
    // OneLake says so in answer to HEAD, where a listing says PathNotFound.
    String header =
        request.method().equals("HEAD") && code.equals("PathNotFound") ? "BlobNotFound" : code;
    return request.isRest()
        ? json(status, Map.of("errorCode", code, "message", message))
        : json(status, Map.of("error", Map.of("code", code, "message", message)))
            .with("x-ms-error-code", header);
  }

  Reply with(String header, Object value) {
    headers.put(header, value.toString());
    return this;
  }

  int status() {
    return status;
  }

  int length() {
    return body.length;
  }

  /** Announces the whole body, and sends its first {@code length} bytes. */
  void send(HttpExchange exchange, int length) throws IOException {
    headers.forEach(exchange.getResponseHeaders()::set);
    exchange.getResponseHeaders().set("x-ms-request-id", UUID.randomUUID().toString());
    if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body, 0, length);
      exchange.getResponseBody().flush();
    }
  }
}
