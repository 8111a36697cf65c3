package io.tealrun.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import picocli.CommandLine;

/** Measures the chosen rows, and prints each as Markdown when it is done. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) {
    var options = new Options();
    System.exit(
        new CommandLine(options)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionStrategy(
                parsed -> {
                  if (CommandLine.printHelpIfRequested(parsed)) {
                    return 0;
                  }
                  if (!options.allPositive()) {
                    throw new CommandLine.ParameterException(
                        parsed.commandSpec().commandLine(),
                        "The scale and the counts must be above 0");
                  }
                  return run(options);
                })
            .execute(args));
  }

  private static int run(Options options) {
    System.out.printf("%s%n%n%s%n", hardware(), Row.HEADER);
    int status = 0;
    try (var bench = new Bench(options)) {
      for (Work work : options.only) {
        try (var scratch = new Scratch(options.folder)) {
          work.comparison()
              .measure(bench, scratch)
              .forEach(row -> System.out.println(row.markdown()));
        } catch (Exception e) {
          System.out.printf("| %s | **FAILED** | |%n", work);
          e.printStackTrace(System.err);
          status = 1;
        }
      }
    }
    return status;
  }

  private static String hardware() {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return String.format(
        Locale.ROOT,
        "%s on %s, %d cores, %.0f GB of memory, Java %s. Times are medians (fastest to slowest, runs).",
        system.getName(),
        system.getArch(),
        system.getAvailableProcessors(),
        system.getTotalMemorySize() / 1e9,
        Runtime.version());
  }
}
