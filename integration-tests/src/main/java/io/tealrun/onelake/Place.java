package io.tealrun.onelake;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where a request's path leads: a workspace, an item, and the names below that item. */
record Place(Item item, List<String> names) {
  private static final Pattern GUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Finds a workspace by GUID or name, and checks that an identity has a role in it. */
  static Workspace workspace(
      List<Workspace> all, String spelled, String identity, Workspace.Role needed) {
    Workspace workspace =
        all.stream()
            .filter(
                one -> spelled.equalsIgnoreCase(one.id()) || spelled.equalsIgnoreCase(one.name()))
            .findFirst()
            .orElseThrow(() -> new Refusal(404, "WorkspaceNotFound"));
    if (workspace.roleOf(identity).filter(role -> role.compareTo(needed) >= 0).isEmpty()) {
      throw new Refusal(403, "Forbidden");
    }
    return workspace;
  }

  static Place of(List<Workspace> all, String path, String identity, Workspace.Role needed) {
    List<String> names = List.of(path.split("/"));
    Workspace workspace = workspace(all, names.get(0), identity, needed);
    if (names.size() < 2) {
      throw new Refusal(400, "OperationNotAllowedOnThePath");
    }
    if (isGuid(names.get(0)) != isGuid(names.get(1))
        || (workspace.takesOnlyIds() && !isGuid(names.get(0)))) {
      throw new Refusal(400, "FriendlyNameSupportDisabled");
    }
    Item item =
        workspace.items().stream()
            .filter(one -> names.get(1).equalsIgnoreCase(folderName(names.get(0), one)))
            .findFirst()
            .orElseThrow(() -> new Refusal(404, "ArtifactNotFound"));
    if ((needed == Workspace.Role.WRITER && !item.type().equals("Lakehouse"))
        || item.isForbidden(names.subList(2, names.size()))) {
      throw new Refusal(403, "Forbidden");
    }
    return new Place(item, names.subList(2, names.size()));
  }

  /** An item is spelled as its workspace is: both by GUID, or both by name. */
  static String folderName(String workspace, Item item) {
    return isGuid(workspace) ? item.id() : item.name() + "." + item.type();
  }

  private static boolean isGuid(String name) {
    return GUID.matcher(name).matches();
  }

  /** Refuses to change the folders that Fabric manages: the item, and those directly in it. */
  Place changeable() {
    if (names.size() < 2 || item.root().find(names.subList(0, 1)).isEmpty()) {
      throw new Refusal(400, "OperationNotAllowedOnThePath");
    }
    return this;
  }

  Optional<Node> find() {
    return item.root().find(names);
  }

  Node existing() {
    return find().orElseThrow(() -> new Refusal(404, "PathNotFound"));
  }

  Place parent() {
    return new Place(item, names.subList(0, names.size() - 1));
  }

  /** Puts a node here, making its folders. */
  Node set(Node node) {
    item.root().makeFolders(parent().names).children().put(names.get(names.size() - 1), node);
    return node;
  }

  void remove() {
    parent().existing().children().remove(names.get(names.size() - 1));
  }
}
