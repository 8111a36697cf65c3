package io.tealrun.onelake;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls of Fabric's REST API that list workspaces and their items. */
final class FabricApi {
  private static final Pattern ROUTE =
      Pattern.compile(
          "v1/workspaces(?:/([-0-9a-fA-F]{36})(?:/(lakehouses|warehouses|items)(?:/([^/]+))?)?)?");

  private final List<Workspace> workspaces;

  FabricApi(List<Workspace> workspaces) {
    this.workspaces = workspaces;
  }

  Reply answer(Request request, String identity, int pageSize) {
    Matcher route = ROUTE.matcher(request.path());
    if (!request.method().equals("GET") || !route.matches()) {
      throw new Refusal(400, "BadRequest");
    }
    if (route.group(1) == null) {
      Stream<Workspace> visible =
          workspaces.stream().filter(one -> one.roleOf(identity).isPresent());
      return page(request, visible.map(FabricApi::describe).toList(), pageSize);
    }
    Workspace workspace =
        Place.workspace(workspaces, route.group(1), identity, Workspace.Role.READER);
    String collection = route.group(2);
    if (collection == null) {
      return Reply.json(200, describe(workspace));
    }
    if (request.parameter("type").equals(Optional.of("SemanticModel"))) {
      return page(
          request,
          workspace.semanticModels().stream()
              .<Map<String, Object>>map(
                  model -> Map.of("id", model.id(), "displayName", model.name()))
              .toList(),
          pageSize);
    }
    Stream<Map<String, Object>> items =
        workspace.items().stream()
            .filter(
                item ->
                    collection.equals("items") || collection.equalsIgnoreCase(item.type() + "s"))
            .filter(
                item -> request.parameter("type").map(item.type()::equalsIgnoreCase).orElse(true))
            .filter(item -> route.group(3) == null || item.id().equalsIgnoreCase(route.group(3)))
            .map(item -> describe(workspace, item, collection));
    return route.group(3) == null
        ? page(request, items.toList(), pageSize)
        : Reply.json(200, items.findFirst().orElseThrow(() -> new Refusal(404, "ItemNotFound")));
  }

  private static Reply page(Request request, List<Map<String, Object>> all, int pageSize) {
    int first = request.parameter("continuationToken").map(Integer::valueOf).orElse(0);
    int end = Math.min(all.size(), first + pageSize);
    Map<String, Object> page = new HashMap<>(Map.of("value", all.subList(first, end)));
    if (end < all.size()) {
      page.put("continuationToken", Integer.toString(end));
    }
    return Reply.json(200, page);
  }

  private static Map<String, Object> describe(Workspace workspace) {
    return Map.of("id", workspace.id(), "displayName", workspace.name(), "type", "Workspace");
  }

  private static Map<String, Object> describe(Workspace workspace, Item item, String collection) {
    Map<String, Object> fields =
        new HashMap<>(
            Map.of(
                "id",
                item.id(),
                "displayName",
                item.name(),
                "type",
                item.type(),
                "workspaceId",
                workspace.id()));
    if (collection.equals("lakehouses")) {
      Map<String, Object> properties =
          new HashMap<>(Map.of("sqlEndpointProperties", Map.of("id", item.sqlEndpoint().id())));
      if (item.kind() == Item.Kind.LAKEHOUSE) {
        properties.put("defaultSchema", "dbo");
      }
      fields.put("properties", properties);
    }
    return fields;
  }
}
