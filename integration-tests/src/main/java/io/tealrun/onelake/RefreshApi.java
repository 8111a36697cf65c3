package io.tealrun.onelake;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The calls that refresh a SQL endpoint, in Fabric's REST API, and a semantic model, in Power BI's.
 */
record RefreshApi(List<Workspace> workspaces) {
  private static final Pattern METADATA =
      Pattern.compile("POST v1/workspaces/([^/]+)/sqlEndpoints/([^/]+)/refreshMetadata");
  private static final Pattern OPERATION = Pattern.compile("GET v1/operations/([^/]+)(/result)?");
  private static final Pattern DATASET =
      Pattern.compile("(GET|POST) v1\\.0/myorg/groups/([^/]+)/datasets/([^/]+)/refreshes(/[^/]+)?");

  /** The real service names a regional host here, which no client of this server could reach. */
  private static final String ELSEWHERE = "http://127.0.0.1:1/";

  /** Empty for any other call. */
  Optional<Reply> answer(Request request, String identity) {
    String call = request.method() + " " + request.path();
    Matcher metadata = METADATA.matcher(call);
    Matcher operation = OPERATION.matcher(call);
    Matcher dataset = DATASET.matcher(call);
    if (metadata.matches()) {
      Place.workspace(workspaces, metadata.group(1), identity, Workspace.Role.WRITER);
      Refreshable endpoint = endpoint(metadata.group(2));
      return Optional.of(
          endpoint.start()
              ? tables(endpoint)
              : new Reply(202)
                  .with("Location", ELSEWHERE + "v1/operations/" + endpoint.id())
                  .with("Retry-After", 0));
    } else if (operation.matches()) {
      Refreshable endpoint = endpoint(operation.group(1));
      if (operation.group(2) != null && endpoint.isUnderWay()) {
        throw new Refusal(400, "OperationNotSucceeded");
      }
      return Optional.of(
          operation.group(2) != null
              ? tables(endpoint)
              : Reply.json(200, Map.of("status", endpoint.poll() ? "Succeeded" : "Running")));
    } else if (dataset.matches()) {
      Refreshable model =
          find(
              Place.workspace(workspaces, dataset.group(2), identity, Workspace.Role.WRITER)
                  .semanticModels()
                  .stream(),
              dataset.group(3));
      return Optional.of(
          dataset.group(1).equals("POST")
              ? start(model, request)
              : Reply.json(
                  200,
                  dataset.group(4) == null
                      ? Map.of("value", List.of(state(model)))
                      : state(model)));
    }
    return Optional.empty();
  }

  private Refreshable endpoint(String id) {
    return find(
        workspaces.stream().flatMap(workspace -> workspace.items().stream()).map(Item::sqlEndpoint),
        id);
  }

  private static Refreshable find(Stream<Refreshable> all, String id) {
    return all.filter(one -> one.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new Refusal(404, "ItemNotFound"));
  }

  private static Reply tables(Refreshable endpoint) {
    List<Map<String, Object>> tables =
        new ArrayList<>(
            List.of(
                Map.of("tableName", "changed", "status", "Success"),
                Map.of("tableName", "unchanged", "status", "NotRun")));
    endpoint
        .failures()
        .forEach(
            (table, message) ->
                tables.add(
                    Map.of(
                        "tableName",
                        table,
                        "status",
                        "Failure",
                        "error",
                        Map.of("errorCode", "DeltaTableUserException", "message", message))));
    return Reply.json(200, Map.of("value", tables));
  }

  private static Reply start(Refreshable model, Request request) {
    if (model.isUnderWay()) {
      throw new Refusal(400, "InvalidRequest");
    }
    model.start();
    return new Reply(202).with("Location", ELSEWHERE + request.path() + "/" + UUID.randomUUID());
  }

  private static Map<String, Object> state(Refreshable model) {
    if (!model.poll()) {
      return Map.of("status", "Unknown");
    }
    return Map.of(
        "status", model.failures().isEmpty() ? "Completed" : "Failed",
        "objects",
            model.failures().keySet().stream()
                .map(table -> Map.of("table", table, "status", "Failed"))
                .toList(),
        "messages",
            model.failures().values().stream()
                .map(text -> Map.of("message", text, "type", "Error"))
                .toList());
  }
}
