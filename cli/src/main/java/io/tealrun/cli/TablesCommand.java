package io.tealrun.cli;

import io.tealrun.TableSummary;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "tables", description = "List the tables and views of every schema.")
final class TablesCommand extends LakehouseCommand {
  private static final Listing<TableSummary> LISTING =
      new Listing<TableSummary>()
          .column("schema", "VARCHAR", TableSummary::schema)
          .column("name", "VARCHAR", TableSummary::name)
          .column("version", "BIGINT", TableSummary::version)
          .column("rows", "BIGINT", TableSummary::rows)
          .column("files", "BIGINT", TableSummary::files)
          .column("bytes", "BIGINT", TableSummary::bytes)
          .column("partition_columns", "VARCHAR[]", TableSummary::partitionColumns)
          .column("error", "VARCHAR", TableSummary::error)
          .column("description", "VARCHAR", TableSummary::description)
          .column("column_comments", "MAP(VARCHAR, VARCHAR)", TableSummary::columnComments)
          .column("type", "VARCHAR", table -> table.isView() ? "view" : "table");

  @Mixin final Output output;

  TablesCommand(Host host) {
    super(host);
    this.output = new Output(host);
  }

  @Override
  public Integer call() throws IOException {
    try (Tealrun con = connection.connect()) {
      connection.requireLakehouse(con);
      List<TableSummary> tables = con.tables();
      output.print(LISTING.of(con, tables), tables.size());
      // A drawn table cuts its cells short.
      tables.stream().flatMap(table -> table.error().stream()).forEach(host::warn);
    }
    return ExitCode.OK;
  }
}
