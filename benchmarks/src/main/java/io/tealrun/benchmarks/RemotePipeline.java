package io.tealrun.benchmarks;

import static io.tealrun.benchmarks.Contender.require;
import static io.tealrun.benchmarks.Contender.time;

import io.tealrun.RunOptions;
import io.tealrun.Tealrun;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.tpch.TpchFolder;
import io.tealrun.tpch.TpchQuery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The TPC-H pipeline on the OneLake test server, where each request waits. */
final class RemotePipeline implements Comparison {
  private static final String WORK =
      "TPC-H pipeline, scale 0.01, OneLake test server at 30 ms a request";
  private static final Duration LATENCY = Duration.ofMillis(30);
  private static final String SERIAL = "serial";
  private static final String PARALLEL = "parallel 8";

  private static final String AGAIN = "run again";
  private final Map<String, Integer> mostRequests = new TreeMap<>();

  @Override
  public List<Row> measure(Bench bench, Scratch scratch) throws Exception {
    TpchFolder tpch = bench.smallTpch();
    List<Checksum> expected;
    try (Tealrun local = Tealrun.connect(scratch.folder(), "local", "dbo", tpch.path())) {
      local.run(tpch.pipeline()).orThrow();
      expected = checksums(local);
    }
    run(tpch, PARALLEL, Duration.ZERO, expected);
    mostRequests.clear();
    List<Contender> contenders =
        Stream.of(SERIAL, PARALLEL)
            .map(name -> new Contender(name, round -> run(tpch, name, LATENCY, expected)))
            .toList();
    var rows = new Row.Maker(WORK, Rounds.measure(contenders, 0, bench.options().largeRounds));
    String counts =
        mostRequests.entrySet().stream()
            .map(
                most ->
                    "%s: %s requests a task"
                        .formatted(
                            most.getKey(),
                            Timing.digits((double) most.getValue() / expected.size())))
            .collect(Collectors.joining("; "));
    return List.of(rows.faster(PARALLEL, SERIAL), new Row(WORK, counts, ""));
  }

  private double run(TpchFolder tpch, String name, Duration latency, List<Checksum> expected)
      throws Exception {
    try (var server = new OneLakeServer()) {
      server.addWorkspace("Analytics").addLakehouse("Sales");
      server.latency(latency);
      RunOptions options = RunOptions.DEFAULTS.parallel(name.equals(SERIAL) ? 1 : 8);
      try (Tealrun con =
          server
              .configure(Tealrun.builder())
              .workspace("Analytics")
              .lakehouse("Sales")
              .sqlFolder(tpch.path())
              .build()) {
        double seconds = time(() -> con.run(tpch.pipeline(), options).orThrow());
        mostRequests.merge(name, server.takeTraffic().requests(), Math::max);
        server.latency(Duration.ZERO);
        require(expected, checksums(con));
        server.takeTraffic();
        con.run(tpch.pipeline(), options).orThrow();
        mostRequests.merge(name + ", " + AGAIN, server.takeTraffic().requests(), Math::max);
        return seconds;
      }
    }
  }

  private static List<Checksum> checksums(Tealrun con) {
    return Stream.concat(
            TpchFolder.tables().stream(), TpchQuery.all().stream().map(TpchQuery::name))
        .map(table -> con.sql(Checksum.query(table)).value(Checksum.class))
        .toList();
  }
}
