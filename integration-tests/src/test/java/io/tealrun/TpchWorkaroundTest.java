package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.tpch.TpchFolder;
import io.tealrun.tpch.TpchQuery;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workaround for miscompiled comparisons costs CPU, and TPC-H has no need of it. */
class TpchWorkaroundTest {
  @Test
  void noQueryIsSlowedDown(@TempDir Path parent) throws Exception {
    TpchFolder folder = TpchFolder.write(parent, 0.01);
    try (Tealrun con = folder.connect()) {
      con.run(folder.pipeline()).orThrow();

      for (TpchQuery query : TpchQuery.all()) {
        String script = query.sql().replaceAll("--.*", "").strip().replaceFirst(";$", "");
        int last = script.lastIndexOf(';') + 1; // Query 15 makes a view first.
        String setting =
            script.substring(0, last)
                + "SELECT current_setting('debug_verify_vector') FROM ("
                + script.substring(last)
                + "\n) LIMIT 1";

        assertThat(con.sql(setting).value(String.class))
            .as(query.name())
            .isEqualToIgnoringCase("none");
      }
    }
  }
}
