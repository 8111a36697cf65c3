package io.tealrun.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tealrun.InvalidPipelineException;
import io.tealrun.PipelineFile;
import io.tealrun.RunListener;
import io.tealrun.Tealrun;
import io.tealrun.TealrunBuilder;
import io.tealrun.TealrunException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Says which lakehouse to use. An option beats the pipeline file, which beats the environment. */
final class ConnectionOptions {
  private static final Pattern ATTACHMENT = Pattern.compile("([^=]+)=(.+)[/\\\\]([^/\\\\]+)");

  private static final Pattern ITEM_URL =
      Pattern.compile("(?i)abfss?://[^/]+\\.fabric\\.microsoft\\.com/[^/]+(/Tables.*|/)?");
  private static final Pattern SIZE = Pattern.compile("(?i)(?=.*[1-9])\\d+(\\.\\d+)? *[kmgt]i?b");

  /** Says what a zone looks like, which the JDK's own error does not. */
  static final class ZoneName implements ITypeConverter<ZoneId> {
    @Override
    public ZoneId convert(String text) {
      try {
        return ZoneId.of(text);
      } catch (DateTimeException e) {
        throw new TypeConversionException(
            "'" + text + "' is not a time zone, such as UTC or Europe/Oslo.");
      }
    }
  }

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  @Option(
      names = "--workspace",
      paramLabel = "WORKSPACE",
      description =
          "A Fabric workspace, a URL, or a folder such as ./lake. Default: TEALRUN_WORKSPACE.")
  @Nullable String workspace;

  @Option(
      names = "--lakehouse",
      paramLabel = "NAME",
      description = "The lakehouse. Default: TEALRUN_LAKEHOUSE.")
  @Nullable String lakehouse;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The schema of bare table names. Default: TEALRUN_SCHEMA, or dbo.")
  @Nullable String schema;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      converter = ZoneName.class,
      description = "The zone in which SQL reads wall-clock times. Default: UTC.")
  @Nullable ZoneId timeZone;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      description = "DuckDB's memory limit, such as 4GB.")
  @Nullable String memoryLimit;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads DuckDB uses. Default: one for each core.")
  @Nullable Integer threads;

  @Option(names = "--read-only", description = "Refuse every write to a lakehouse.")
  boolean readOnly;

  @Option(
      names = "--attach",
      paramLabel = "NAME=WORKSPACE/LAKEHOUSE",
      description = "Read another lakehouse's tables as NAME.schema.table.")
  List<String> attachments = new ArrayList<>();

  @Option(
      names = "--drivers",
      paramLabel = "DIR",
      description = "A folder of JDBC drivers' jar files. Default: TEALRUN_DRIVERS.")
  @Nullable Path drivers;

  private final Host host;

  ConnectionOptions(Host host) {
    this.host = host;
  }

  Tealrun connect() {
    return connect(Optional.empty(), transferLines());
  }

  Tealrun connect(Optional<PipelineFile> file, RunListener listener) {
    String where = required("workspace", workspace, file.flatMap(PipelineFile::workspace));
    TealrunBuilder builder = configured(file, listener).workspace(where);
    boolean isInUrl = lakehouse == null && ITEM_URL.matcher(where).matches();
    return build(
        isInUrl
            ? builder
            : builder.lakehouse(
                required("lakehouse", lakehouse, file.flatMap(PipelineFile::lakehouse))));
  }

  /** As {@link #connect()}, but to no lakehouse if the user named none. */
  Tealrun connectIfNamed() {
    return isNamed() ? connect() : build(Tealrun.builder().listener(transferLines()));
  }

  /** As {@link #connectIfNamed()}, with a file's settings. */
  Tealrun connectIfNamed(PipelineFile file) {
    return isNamed() || file.workspace().isPresent() || file.lakehouse().isPresent()
        ? connect(Optional.of(file), transferLines())
        : build(configured(Optional.of(file), transferLines()));
  }

  /** Has a lakehouse that the environment names override a pipeline file's, as an option does. */
  void putEnvironmentBeforeFile() {
    workspace = required("workspace", workspace, Optional.empty());
    if (!ITEM_URL.matcher(workspace).matches()) {
      lakehouse = required("lakehouse", lakehouse, Optional.empty());
    }
  }

  /** Throws unless the lakehouse is there, with any schema that an option names. */
  void requireLakehouse(Tealrun con) {
    con.requireSchema(requireNonNullElse(schema, "dbo"));
  }

  /** Throws unless any lakehouse that the user named is there, with the schema of bare names. */
  void requireSchema(Tealrun con) {
    if (isNamed()) {
      con.requireSchema(schema != null ? schema : host.variable("TEALRUN_SCHEMA").orElse("dbo"));
    }
  }

  boolean isNamed() {
    return workspace != null
        || lakehouse != null
        || host.variable("TEALRUN_LAKEHOUSE").isPresent()
        || host.variable("TEALRUN_WORKSPACE").filter(ITEM_URL.asMatchPredicate()).isPresent();
  }

  private RunListener transferLines() {
    return new TransferLines(host.err(), host.terminal());
  }

  private TealrunBuilder configured(Optional<PipelineFile> file, RunListener listener) {
    TealrunBuilder builder = Tealrun.builder().listener(listener);
    host.variable("TEALRUN_SCHEMA").ifPresent(builder::schema);
    file.ifPresent(settings -> settings.configure(builder));
    if (schema != null) {
      builder.schema(schema);
    }
    return builder;
  }

  private void overrideEngineSettings(TealrunBuilder builder) {
    if (timeZone != null) {
      builder.timeZone(timeZone);
    }
    if (memoryLimit != null) {
      if (!SIZE.matcher(memoryLimit).matches()) {
        throw badUsage("--memory-limit must be a size with its unit, such as 4GB.");
      }
      builder.memoryLimit(memoryLimit);
    }
    if (threads != null) {
      requireAtLeast(1, "--threads", threads);
      builder.threads(threads);
    }
  }

  private Tealrun build(TealrunBuilder builder) {
    overrideEngineSettings(builder);
    Optional.ofNullable(drivers)
        .or(() -> host.variable("TEALRUN_DRIVERS").map(Path::of))
        .ifPresent(Drivers::addFrom);
    // A method reference would load Azure's signed jar, which takes as long as a small task.
    if (host.credential().isPresent()) {
      builder.credential(host.credential().get());
    }
    if (readOnly) {
      builder.readOnly();
    }
    try {
      attachTo(builder);
      return builder.build();
    } catch (TealrunException e) {
      // Connecting opens no table, so only the settings can be at fault.
      throw new InvalidPipelineException(String.valueOf(e.getMessage()), e);
    }
  }

  private void attachTo(TealrunBuilder builder) {
    Set<String> names = new HashSet<>();
    for (String attachment : attachments) {
      Matcher parts = ATTACHMENT.matcher(attachment);
      if (!parts.matches()) {
        throw badUsage("--attach takes NAME=WORKSPACE/LAKEHOUSE, such as crm=./lake/customers.");
      } else if (!names.add(parts.group(1).toLowerCase(Locale.ROOT))) {
        throw badUsage("--attach names " + parts.group(1) + " twice.");
      }
      builder.attach(parts.group(1), parts.group(2), parts.group(3));
    }
  }

  void requireAtLeast(long least, String option, @Nullable Number value) {
    if (value != null && value.longValue() < least) {
      throw badUsage(option + " must be at least " + least + ".");
    }
  }

  private ParameterException badUsage(String problem) {
    return new ParameterException(requireNonNull(command).commandLine(), problem);
  }

  private String required(String name, @Nullable String option, Optional<String> fromFile) {
    String variable = "TEALRUN_" + name.toUpperCase(Locale.ROOT);
    return Optional.ofNullable(option)
        .or(() -> fromFile)
        .or(() -> host.variable(variable))
        .orElseThrow(
            () ->
                badUsage(
                    "No " + name + " was given. Pass --" + name + " or set " + variable + "."));
  }
}
