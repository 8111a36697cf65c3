package io.tealrun.internal.catalog;

import io.tealrun.InvalidPipelineException;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which lakehouse a user means, and whether it may be written.
 *
 * @param item a name or an id, which may end in its type, as {@code Finance.Warehouse} does
 */
public record LakehouseAddress(String workspace, String item, boolean writable) {
  private static final Pattern LOCAL_PATH =
      Pattern.compile("file:.*|\\.\\.?|(\\.{0,2}|[A-Za-z]:)[/\\\\].*");
  private static final List<String> TYPES =
      List.of(
          "Lakehouse",
          "Warehouse",
          "MirroredDatabase",
          "MirroredWarehouse",
          "MirroredAzureDatabricksCatalog",
          "SQLDatabase",
          "KQLDatabase",
          "CosmosDBDatabase",
          "SnowflakeDatabase",
          "SemanticModel");
  private static final Pattern SUFFIX =
      Pattern.compile("(?i)\\.(" + String.join("|", TYPES) + ")$");

  /** What Fabric gives as the path of a lakehouse, or of its tables. */
  private static final Pattern ITEM_URL =
      Pattern.compile(
          "(?i)(abfss?://[^/]+\\.fabric\\.microsoft\\.com)/([^/]+)(?:/Tables(/.+?)?)?/*");

  private static final Pattern AZURE_URL = Pattern.compile("(?i)abfss?://([^/]+)@([^./@]+).*");
  private static final Pattern ONELAKE_URL =
      Pattern.compile("(?i)abfss?://[^/]+\\.fabric\\.microsoft\\.com/?");
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  public LakehouseAddress {
    TableName.checked("lakehouse", item);
    Matcher url = ITEM_URL.matcher(workspace);
    if (url.matches()) {
      if (url.group(3) != null) {
        throw new InvalidPipelineException(
            "The workspace's URL goes on past Tables. End it there, and give any schema by itself.");
      } else if (!mayBeOne(url.group(2), item)) {
        throw new InvalidPipelineException(
            "The workspace's URL is that of %s, but the lakehouse is %s. Leave out one of them."
                .formatted(url.group(2), item));
      }
      workspace = url.group(1);
      item = hasType(item) && !hasType(url.group(2)) ? item : url.group(2);
    }
  }

  /** The lakehouse that a workspace's URL goes on to name, if it does. */
  public static Optional<String> itemIn(String workspace) {
    Matcher url = ITEM_URL.matcher(workspace);
    return url.matches() ? Optional.of(url.group(2)) : Optional.empty();
  }

  /** A lakehouse and a warehouse may have one name. */
  private static boolean mayBeOne(String item, String other) {
    return (hasType(item) && hasType(other))
        ? item.equalsIgnoreCase(other)
        : withoutType(item).equalsIgnoreCase(withoutType(other));
  }

  private static boolean hasType(String item) {
    return SUFFIX.matcher(item).find();
  }

  private static String withoutType(String item) {
    return SUFFIX.matcher(item).replaceFirst("");
  }

  String name() {
    return withoutType(item);
  }

  String type() {
    return TYPES.stream()
        .filter(type -> item.equalsIgnoreCase(name() + "." + type))
        .findFirst()
        .orElse(TYPES.get(0));
  }

  /** Only Fabric itself writes to any other item. */
  boolean isLakehouse() {
    return type().equals(TYPES.get(0));
  }

  /** What stands before the {@code @} of an abfss URL; any other workspace as it was given. */
  String container() {
    Matcher url = AZURE_URL.matcher(workspace);
    return url.matches() ? url.group(1) : workspace;
  }

  String storageAccount() {
    Matcher url = AZURE_URL.matcher(workspace);
    return url.matches() ? url.group(2) : "onelake";
  }

  /** Works out where it is, without touching it. */
  LakehouseFolder folder(Stores stores) {
    Location parent = stores.locate(workspaceUrl());
    boolean inFabric = ONELAKE_URL.matcher(parent.url()).matches();

    return new LakehouseFolder(
        this,
        parent.resolve(inFabric && ID.matcher(name()).matches() ? name() : name() + "." + type()),
        inFabric);
  }

  private String workspaceUrl() {
    if (LOCAL_PATH.matcher(workspace).matches() || Stores.isRemote(workspace)) {
      return workspace;
    } else if (workspace.isBlank() || workspace.contains("/") || workspace.contains("\\")) {
      throw new TealrunException(
          "Workspace '"
              + workspace
              + "' is neither a Fabric workspace's name nor plainly a path. Write a folder as ./"
              + workspace
              + ".");
    }
    return "abfss://" + workspace + "@" + AzureSettings.ONELAKE_HOST;
  }
}
