package io.tealrun.internal.config;

import io.tealrun.TealrunBuilder;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.s3.S3Settings;
import io.tealrun.internal.tasks.TaskFolder;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What a pipeline file says about its connection. */
public record ConnectionSettings(
    Optional<String> workspace,
    Optional<String> lakehouse,
    Optional<String> schema,
    String sqlFolder,
    Optional<Secret> sqlFolderAuthorization,
    boolean allowPlainHttp,
    Optional<ZoneId> timeZone,
    Optional<String> memoryLimit,
    Optional<Integer> threads,
    Optional<OptionalInt> compactAfter,
    Optional<Path> cacheFolder,
    Optional<Long> cacheLimit,
    Optional<Path> tokenFile,
    Optional<String> storageEndpoint,
    Optional<String> apiEndpoint,
    Optional<String> s3Endpoint,
    Optional<String> s3Region,
    List<Attachment> attachments) {
  /** Another lakehouse, which the pipeline's SQL can name. */
  public record Attachment(String name, String workspace, String lakehouse, boolean writable) {}

  static final List<String> KEYS =
      List.of(
          "workspace",
          "lakehouse",
          "schema",
          "sql_folder",
          "sql_folder_auth_env",
          "allow_plain_http",
          "time_zone",
          "memory_limit",
          "threads",
          "compact_after",
          "cache_folder",
          "cache_limit",
          "token_file",
          "storage_endpoint",
          "api_endpoint",
          "s3_endpoint",
          "s3_region",
          "attach");

  private static final Pattern RELATIVE_PATH = Pattern.compile("\\.\\.?([/\\\\].*)?");
  private static final Pattern URL = Pattern.compile("(?i)(file:|[a-z][a-z0-9+.-]+://).*");
  private static final Pattern COUNT_OR_NEVER = Pattern.compile("(?i)never|[1-9]\\d{0,8}");
  private static final Pattern SIZE = Pattern.compile("(?i)\\d+(\\.\\d+)? *[kmgt]i?b");

  /** Reads the settings of a file in {@code folder}. */
  public static ConnectionSettings read(YamlMap file, Path folder) {
    return new ConnectionSettings(
        file.get("workspace").map(value -> workspace(value, folder)),
        file.get("lakehouse").map(YamlValue::text),
        file.get("schema").map(YamlValue::text),
        // The task folder fills in this one itself.
        file.get("sql_folder")
            .map(value -> value.using("files_url", "$files_url"))
            .map(
                value ->
                    value.matches(URL) || value.matches(TaskFolder.IN_FILES)
                        ? value.text()
                        : value.path(folder).toString())
            .orElse(folder.toString()),
        file.get("sql_folder_auth_env").map(Secret::new),
        file.flag("allow_plain_http"),
        file.get("time_zone").map(ConnectionSettings::zone),
        file.get("memory_limit").map(ConnectionSettings::size),
        file.get("threads").map(YamlValue::positiveInt),
        file.get("compact_after").map(ConnectionSettings::smallFiles),
        file.get("cache_folder").map(value -> value.path(folder)),
        file.get("cache_limit").map(ConnectionSettings::bytes),
        file.get("token_file").map(value -> value.path(folder)),
        file.get("storage_endpoint").map(value -> checked(value, AzureSettings::endpoint)),
        file.get("api_endpoint").map(value -> checked(value, AzureSettings::endpoint)),
        file.get("s3_endpoint").map(value -> checked(value, S3Settings.DEFAULTS::withEndpoint)),
        file.get("s3_region").map(value -> checked(value, S3Settings.DEFAULTS::withRegion)),
        attachments(file, folder));
  }

  private static String workspace(YamlValue value, Path folder) {
    return value.matches(RELATIVE_PATH) ? value.path(folder).toString() : value.text();
  }

  private static List<Attachment> attachments(YamlMap file, Path folder) {
    List<Attachment> attachments = new ArrayList<>();
    file.get("attach")
        .ifPresent(
            all ->
                all.map()
                    .forEach(
                        (name, value) -> {
                          YamlMap one = value.map();
                          one.allowOnly(List.of("workspace", "lakehouse", "writable"));
                          attachments.add(
                              new Attachment(
                                  name,
                                  workspace(
                                      one.require("workspace", "Say where the lakehouse is."),
                                      folder),
                                  one.get("lakehouse").map(YamlValue::text).orElse(name),
                                  one.flag("writable")));
                        }));
    return attachments;
  }

  /** Opens the file's own task folder, which the caller closes. */
  public TaskFolder taskFolder(Lakehouse connected) {
    return TaskFolder.of(
        sqlFolder,
        sqlFolderAuthorization.map(Secret::reveal).orElse(null),
        allowPlainHttp,
        connected.stores()::locate,
        () -> Optional.ofNullable(connected.parameters().get("files_url")));
  }

  public void applyTo(TealrunBuilder builder) {
    workspace.ifPresent(builder::workspace);
    lakehouse.ifPresent(builder::lakehouse);
    schema.ifPresent(builder::schema);
    builder.sqlFolder(sqlFolder);
    sqlFolderAuthorization.map(Secret::reveal).ifPresent(builder::sqlFolderAuthorization);
    if (allowPlainHttp) {
      builder.allowPlainHttp();
    }
    timeZone.ifPresent(builder::timeZone);
    memoryLimit.ifPresent(builder::memoryLimit);
    threads.ifPresent(builder::threads);
    compactAfter.ifPresent(
        limit -> limit.ifPresentOrElse(builder::compactAfter, builder::neverCompact));
    cacheFolder.ifPresent(builder::cacheFolder);
    cacheLimit.ifPresent(builder::cacheLimit);
    tokenFile.ifPresent(builder::tokenFile);
    storageEndpoint.ifPresent(builder::storageEndpoint);
    apiEndpoint.ifPresent(builder::apiEndpoint);
    s3Endpoint.ifPresent(builder::s3Endpoint);
    s3Region.ifPresent(builder::s3Region);
    for (Attachment other : attachments) {
      if (other.writable()) {
        builder.attachWritable(other.name(), other.workspace(), other.lakehouse());
      } else {
        builder.attach(other.name(), other.workspace(), other.lakehouse());
      }
    }
  }

  private static String checked(YamlValue value, Consumer<String> check) {
    String text = value.text();
    try {
      check.accept(text);
    } catch (TealrunException e) {
      throw value.error(String.valueOf(e.getMessage()));
    }
    return text;
  }

  private static OptionalInt smallFiles(YamlValue value) {
    if (!value.matches(COUNT_OR_NEVER)) {
      throw value.mustBe("a number of files from 1 up, or never");
    }
    return value.text().equalsIgnoreCase("never")
        ? OptionalInt.empty()
        : OptionalInt.of(Integer.parseInt(value.text()));
  }

  private static ZoneId zone(YamlValue value) {
    try {
      return ZoneId.of(value.text());
    } catch (DateTimeException e) {
      throw value.error(
          "'"
              + value.text()
              + "' is not a time zone, such as UTC or Europe/Oslo."
              + Suggestions.didYouMean(value.text(), ZoneId.getAvailableZoneIds()));
    }
  }

  private static long bytes(YamlValue value) {
    String size = size(value).toLowerCase(Locale.ROOT);
    String unit = size.replaceAll("[\\d. ]", "");
    BigDecimal factor =
        BigDecimal.valueOf(unit.contains("i") ? 1024 : 1000)
            .pow("kmgt".indexOf(unit.charAt(0)) + 1);
    return new BigDecimal(size.replace(unit, "").strip())
        .multiply(factor)
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  private static String size(YamlValue value) {
    if (!value.matches(SIZE)) {
      throw value.mustBe("a size with its unit, such as 4GB");
    }
    return value.text();
  }
}
