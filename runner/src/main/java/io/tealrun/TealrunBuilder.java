package io.tealrun;

import com.azure.core.credential.TokenCredential;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseAddress;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.run.Connection;
import io.tealrun.internal.run.Progress;
import io.tealrun.internal.storage.AzureSettings;
import io.tealrun.internal.storage.FileCache;
import io.tealrun.internal.storage.Stores;
import io.tealrun.internal.storage.WebStore;
import io.tealrun.internal.storage.azure.AzureStore;
import io.tealrun.internal.storage.s3.S3Settings;
import io.tealrun.internal.tasks.TaskFolder;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The options of a connection. Threads may not share it. */
public final class TealrunBuilder {
  private @Nullable String workspace;
  private @Nullable String lakehouse;
  private String schema = "dbo";
  private @Nullable String sqlFolder;
  private @Nullable String sqlFolderAuthorization;
  private final Map<String, LakehouseAddress> attached = new LinkedHashMap<>();
  private FileCache.Settings cache = FileCache.Settings.defaults();
  private S3Settings s3 = S3Settings.DEFAULTS;
  private AzureSettings.@Nullable SignIn signIn;
  private @Nullable String storageEndpoint;
  private @Nullable String apiEndpoint;
  private OptionalInt compactAfter = OptionalInt.of(100);
  private boolean readOnly;
  private boolean allowPlainHttp;
  private ZoneId timeZone = ZoneId.of("UTC");
  private @Nullable String memoryLimit;
  private @Nullable Integer threads;
  private RunListener listener = new RunListener() {};

  TealrunBuilder() {}

  /**
   * Where the lakehouse is: a Fabric workspace's name or id, a URL, or text that is plainly a path,
   * such as {@code ./lake}.
   */
  public TealrunBuilder workspace(String workspace) {
    this.workspace = workspace;
    return this;
  }

  /** A local folder that holds lakehouses. */
  public TealrunBuilder workspace(Path workspace) {
    return workspace(workspace.toAbsolutePath().toString());
  }

  public TealrunBuilder lakehouse(String lakehouse) {
    this.lakehouse = lakehouse;
    return this;
  }

  /** The schema of tables named without one; {@code dbo} by default. */
  public TealrunBuilder schema(String schema) {
    this.schema = schema;
    return this;
  }

  /** Lets SQL read another lakehouse's tables as {@code name.schema.table}. */
  public TealrunBuilder attach(String name, String workspace, String lakehouse) {
    attached.put(name, new LakehouseAddress(workspace, lakehouse, /* writable= */ false));
    return this;
  }

  /** As {@link #attach}, and lets {@code saveAsTable} write them too. */
  public TealrunBuilder attachWritable(String name, String workspace, String lakehouse) {
    attached.put(name, new LakehouseAddress(workspace, lakehouse, /* writable= */ true));
    return this;
  }

  /** Signs in to Azure as this identity, in place of any token or token file. */
  public TealrunBuilder credential(TokenCredential credential) {
    this.signIn = new AzureSettings.Credential(credential);
    return this;
  }

  /** Signs in with tokens for Azure Storage. The supplier is asked again as each one expires. */
  public TealrunBuilder token(Supplier<String> token) {
    this.signIn = new AzureSettings.StorageToken("the token supplier", token);
    return this;
  }

  /** As {@link #token}, from a file that something else keeps fresh. */
  public TealrunBuilder tokenFile(Path file) {
    this.signIn = AzureSettings.StorageToken.in(file.toAbsolutePath());
    return this;
  }

  /**
   * The base URL at which OneLake is reached, such as a region's or a private link's. One with an
   * account as its path, such as {@code https://127.0.0.1:10000/account}, is a Blob emulator.
   */
  public TealrunBuilder storageEndpoint(String url) {
    this.storageEndpoint = url;
    return this;
  }

  /** The base URL of Fabric's REST API; {@code https://api.fabric.microsoft.com} by default. */
  public TealrunBuilder apiEndpoint(String url) {
    this.apiEndpoint = url;
    return this;
  }

  /** Refuses every write: to a table, to {@code Files}, or by {@code COPY}. */
  public TealrunBuilder readOnly() {
    this.readOnly = true;
    return this;
  }

  /** Where task files are: a local path, a URL, or {@code $files_url/…} in the lakehouse. */
  public TealrunBuilder sqlFolder(String sqlFolder) {
    this.sqlFolder = sqlFolder;
    return this;
  }

  public TealrunBuilder sqlFolder(Path sqlFolder) {
    return sqlFolder(sqlFolder.toAbsolutePath().toString());
  }

  /** The {@code Authorization} header for an HTTP task folder. No other host ever gets it. */
  public TealrunBuilder sqlFolderAuthorization(String header) {
    this.sqlFolderAuthorization = header;
    return this;
  }

  /** Accepts task files over unencrypted HTTP from other machines, though they are code. */
  public TealrunBuilder allowPlainHttp() {
    this.allowPlainHttp = true;
    return this;
  }

  /** The zone in which SQL reads wall-clock times; UTC by default, whatever the machine's is. */
  public TealrunBuilder timeZone(ZoneId timeZone) {
    this.timeZone = timeZone;
    return this;
  }

  /** DuckDB's memory limit, such as {@code 4GB}. Larger work spills to disk. */
  public TealrunBuilder memoryLimit(String memoryLimit) {
    this.memoryLimit = memoryLimit;
    return this;
  }

  /** How many threads DuckDB uses; one for each core by default. */
  public TealrunBuilder threads(int threads) {
    this.threads = threads;
    return this;
  }

  /**
   * Where copies of remote files are kept; by default {@code tealrun} in the user's cache folder.
   */
  public TealrunBuilder cacheFolder(Path folder) {
    this.cache = new FileCache.Settings(folder.toAbsolutePath(), cache.maxBytes());
    return this;
  }

  /** How many bytes of remote files are kept between queries; 10 GB by default. */
  public TealrunBuilder cacheLimit(long bytes) {
    this.cache = new FileCache.Settings(cache.folder(), bytes);
    return this;
  }

  /** The URL of a server that speaks S3's protocol, in place of Amazon's. */
  public TealrunBuilder s3Endpoint(String url) {
    this.s3 = s3.withEndpoint(url);
    return this;
  }

  /** The region for S3; by default the one that the AWS SDK finds. */
  public TealrunBuilder s3Region(String region) {
    this.s3 = s3.withRegion(region);
    return this;
  }

  /** Keys for S3, in place of the AWS SDK's default credential chain. */
  public TealrunBuilder s3Credentials(String accessKeyId, String secretAccessKey) {
    this.s3 = s3.withKeys(new S3Settings.Keys(accessKeyId, secretAccessKey, Optional.empty()));
    return this;
  }

  /** Temporary keys for S3. They are not renewed. */
  public TealrunBuilder s3Credentials(
      String accessKeyId, String secretAccessKey, String sessionToken) {
    this.s3 =
        s3.withKeys(new S3Settings.Keys(accessKeyId, secretAccessKey, Optional.of(sessionToken)));
    return this;
  }

  /** Compacts a table after an append that leaves more small files than this; 100 by default. */
  public TealrunBuilder compactAfter(int smallFiles) {
    if (smallFiles < 1) {
      throw new TealrunException(
          "compactAfter is "
              + smallFiles
              + ", and must be at least 1. To turn it off, call neverCompact().");
    }
    this.compactAfter = OptionalInt.of(smallFiles);
    return this;
  }

  /** Leaves small files to {@link Tealrun#optimize}. */
  public TealrunBuilder neverCompact() {
    this.compactAfter = OptionalInt.empty();
    return this;
  }

  public TealrunBuilder listener(RunListener listener) {
    this.listener = listener;
    return this;
  }

  /**
   * Connects. The caller closes the connection. Without a workspace and lakehouse, SQL can still
   * read files, attached lakehouses and {@code delta_scan('path')}.
   */
  public Tealrun build() {
    Optional<LakehouseAddress> own = Optional.empty();
    if (workspace != null && lakehouse != null) {
      own = Optional.of(new LakehouseAddress(workspace, lakehouse, /* writable= */ true));
    } else if (workspace != null || lakehouse != null) {
      throw new TealrunException(
          "A connection needs both a workspace and a lakehouse, or neither.");
    }
    if (threads != null && threads < 1) {
      throw new TealrunException("threads is " + threads + ", and must be at least 1.");
    }
    var progress = new Progress(listener);
    Stores stores =
        new Stores(cache, transfer -> progress.tell(heard -> heard.transferred(transfer)))
            .with(WebStore::new, "http", "https")
            .with(s3::open, "s3", "s3a");
    AzureSettings azure = AzureSettings.of(signIn, storageEndpoint, apiEndpoint);
    stores.with(() -> AzureStore.open(azure), "abfss", "abfs");
    var lake = new Lakehouse(own, schema, attached, readOnly, stores);
    return new Tealrun(
        new Connection(
            lake,
            new Database.Settings(
                timeZone, Optional.ofNullable(memoryLimit), Optional.ofNullable(threads)),
            compactAfter,
            TaskFolder.of(
                sqlFolder,
                sqlFolderAuthorization,
                allowPlainHttp,
                stores::locate,
                () -> Optional.ofNullable(lake.parameters().get("files_url"))),
            listener));
  }
}
