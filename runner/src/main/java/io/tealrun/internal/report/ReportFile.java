package io.tealrun.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tealrun.InvalidPipelineException;
import io.tealrun.RunReport;
import io.tealrun.RunResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.util.Interrupts;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The file that a run's {@link Page} is written to, found writable before the run. */
public final class ReportFile implements RunReport {
  private final Path file;
  private final boolean withRows;

  private ReportFile(Path file, boolean withRows) {
    this.file = file;
    this.withRows = withRows;
  }

  public static ReportFile to(Path file) {
    try {
      return new ReportFile(writable(file), /* withRows= */ false);
    } catch (IOException e) {
      throw new InvalidPipelineException(cannotWrite(file, e), e);
    }
  }

  @Override
  public RunReport withRows() {
    return new ReportFile(file, /* withRows= */ true);
  }

  @Override
  public void write(RunResult run) {
    byte[] page = new Page(run, withRows).html().getBytes(UTF_8);
    try {
      Interrupts.runCleared(() -> new LocalLocation(file).replace(out -> out.write(page)));
    } catch (IOException e) {
      throw new TealrunException(cannotWrite(file, e), e);
    }
  }

  private static Path writable(Path given) throws IOException {
    Path file = Files.exists(given) ? given.toRealPath() : given.toAbsolutePath();
    if (Files.isDirectory(file)) {
      throw new IOException("it is a folder");
    } else if (Files.exists(file) && !(Files.isRegularFile(file) && isPage(given))) {
      // "--report pipeline.yaml" is an easy slip.
      throw new IOException("that file exists, and is not an .html file");
    }
    Path folder = requireNonNull(file.getParent());
    if (!Files.exists(folder)) {
      Files.createDirectories(folder);
    }
    Files.delete(Files.createTempFile(folder, ".", ".tmp"));
    if (Files.exists(file) && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    return file;
  }

  private static boolean isPage(Path file) {
    return file.toString().matches("(?is).*\\.html?");
  }

  private static String cannotWrite(Path file, IOException cause) {
    return "Cannot write the report " + file + ": " + reason(cause) + ".";
  }

  private static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof FileSystemException failure) {
      return Objects.requireNonNullElse(failure.getReason(), "its folder cannot be made");
    }
    return String.valueOf(cause.getMessage());
  }
}
