package io.tealrun.onelake;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Fabric workspace. {@link OneLakeServer#OWNER} may write in it; others need a role. */
public final class Workspace {
  /** What an identity may do. */
  public enum Role {
    READER,
    WRITER
  }

  private final String name;
  private final String id = UUID.randomUUID().toString();
  private final List<Item> items = new CopyOnWriteArrayList<>();
  private final List<Refreshable> models = new CopyOnWriteArrayList<>();
  private volatile boolean onlyIds;
  private final Map<String, Role> roles =
      new ConcurrentHashMap<>(Map.of(OneLakeServer.OWNER, Role.WRITER));

  Workspace(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  public String id() {
    return id;
  }

  /** Adds a lakehouse with schemas. */
  public Item addLakehouse(String name) {
    return add(name, Item.Kind.LAKEHOUSE);
  }

  public Item add(String name, Item.Kind kind) {
    var item = new Item(name, kind);
    items.add(item);
    return item;
  }

  public Refreshable addSemanticModel(String name) {
    var model = new Refreshable(name);
    models.add(model);
    return model;
  }

  List<Refreshable> semanticModels() {
    return models;
  }

  /** As in a tenant that has turned names off. */
  public void takeOnlyIds() {
    onlyIds = true;
  }

  boolean takesOnlyIds() {
    return onlyIds;
  }

  public Workspace grant(String identity, Role role) {
    roles.put(identity, role);
    return this;
  }

  Optional<Role> roleOf(String identity) {
    return Optional.ofNullable(roles.get(identity));
  }

  List<Item> items() {
    return items;
  }
}
