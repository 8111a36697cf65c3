package io.tealrun.internal.config;

import static io.tealrun.internal.config.ConnectionSettings.ATTACH;
import static io.tealrun.internal.config.ConnectionSettings.LAKEHOUSE;
import static io.tealrun.internal.config.ConnectionSettings.SCHEMA;
import static io.tealrun.internal.config.ConnectionSettings.TIME_ZONE;
import static io.tealrun.internal.config.ConnectionSettings.WORKSPACE;

import io.tealrun.internal.catalog.LakehouseAddress;
import io.tealrun.internal.catalog.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The settings that decide which data a pipeline touches and what it means, by key. A child runs on
 * its parent's connection, and so cannot have others.
 */
public final class SharedSettings {
  private SharedSettings() {}

  /** Those that a file states. */
  public static Map<String, String> of(ConnectionSettings file) {
    Map<String, String> settings = new TreeMap<>();
    file.get(WORKSPACE).ifPresent(value -> settings.put("workspace", workspace(value)));
    file.get(LAKEHOUSE).ifPresent(value -> settings.put("lakehouse", value));
    file.get(SCHEMA).ifPresent(value -> settings.put("schema", value.toLowerCase(Locale.ROOT)));
    file.get(TIME_ZONE).ifPresent(zone -> settings.put("time_zone", zone.normalized().getId()));
    file.get(ATTACH)
        .orElse(List.of())
        .forEach(other -> attach(settings, other.name(), other.workspace(), other.lakehouse()));
    return settings;
  }

  /** Those of a connection. */
  public static Map<String, String> of(Sessions sessions) {
    Map<String, String> settings = new TreeMap<>();
    Optional<LakehouseAddress> own = sessions.lakehouse().address();
    own.ifPresent(address -> settings.put("workspace", workspace(address.workspace())));
    own.ifPresent(address -> settings.put("lakehouse", address.item()));
    settings.put("schema", sessions.lakehouse().schema().toLowerCase(Locale.ROOT));
    settings.put("time_zone", sessions.database().timeZone().normalized().getId());
    sessions
        .lakehouse()
        .attachments()
        .forEach((name, other) -> attach(settings, name, other.workspace(), other.item()));
    return settings;
  }

  private static void attach(
      Map<String, String> settings, String name, String workspace, String lakehouse) {
    settings.put("attach " + name.toLowerCase(Locale.ROOT), workspace(workspace) + "/" + lakehouse);
  }

  private static String workspace(String text) {
    return text.startsWith(".") || text.startsWith("/")
        ? Path.of(text).toAbsolutePath().normalize().toString()
        : text;
  }
}
