package com.example;

import io.tealrun.Mode;
import io.tealrun.PipelineFile;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** Runs a pipeline from its resources, writes past a checkpoint, and reads through JDBC. */
public final class App {
  private App() {}

  public static void main(String[] args) throws SQLException {
    PipelineFile file = PipelineFile.fromClassPath("pipelines/daily.yaml");
    try (Tealrun con = file.configure(Tealrun.builder()).build()) {
      con.run(file.pipeline()).orThrow();
    }
    try (Tealrun con = Tealrun.connect("./lake", "shop", "dbo", "classpath:pipelines")) {
      for (int i = 0; i < 13; i++) {
        con.run(List.of(Task.sql("staging/orders", Mode.APPEND))).orThrow();
      }
    }
    try (var jdbc = DriverManager.getConnection("jdbc:tealrun:./lake/shop");
        var rows = jdbc.createStatement().executeQuery("SELECT sum(id) FROM orders")) {
      rows.next();
      System.out.println("total " + rows.getLong(1));
    }
  }
}
