package io.tealrun.internal.catalog;

import io.tealrun.TealrunException;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which lakehouse a user means, and whether it may be written.
 *
 * @param item a name or an id, which may end in {@code .Lakehouse} or {@code .Warehouse}
 */
public record LakehouseAddress(String workspace, String item, boolean writable) {
  private static final Pattern LOCAL_PATH =
      Pattern.compile("file:.*|\\.\\.?|(\\.{0,2}|[A-Za-z]:)[/\\\\].*");
  private static final Pattern SUFFIX = Pattern.compile("(?i)\\.(Lakehouse|Warehouse)$");
  private static final Pattern AZURE_URL = Pattern.compile("(?i)abfss?://([^/]+)@([^./@]+).*");
  private static final Pattern ONELAKE_URL =
      Pattern.compile("(?i)abfss?://[^/]+\\.fabric\\.microsoft\\.com/?");
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  public LakehouseAddress {
    TableName.checked("lakehouse", item);
  }

  String name() {
    return SUFFIX.matcher(item).replaceFirst("");
  }

  boolean isWarehouse() {
    return item.toLowerCase(Locale.ROOT).endsWith(".warehouse");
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
    String suffix = isWarehouse() ? ".Warehouse" : ".Lakehouse";
    return new LakehouseFolder(
        this,
        parent.resolve(inFabric && ID.matcher(name()).matches() ? name() : name() + suffix),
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
