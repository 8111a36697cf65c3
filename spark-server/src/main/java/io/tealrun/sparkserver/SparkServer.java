package io.tealrun.sparkserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import scala.Option;

/**
 * Runs SQL in Spark until standard input ends. Each line in is a statement as a JSON string; each
 * line out is a JSON object with its {@code rows} or its {@code error}. Spark takes further
 * settings from the system properties.
 */
public final class SparkServer {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Followed by a table's folder. Spark's SQL has no statement for this. */
  private static final String CHECKPOINT = "CHECKPOINT ";

  private SparkServer() {}

  public static void main(String[] args) throws IOException {
    var replies = new PrintStream(System.out, true, UTF_8);
    // Whatever Spark prints must not be taken for a reply.
    System.setOut(System.err);
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    SparkSession spark = session();
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      replies.println(JSON.writeValueAsString(answer(spark, JSON.readValue(line, String.class))));
    }
    System.exit(0);
  }

  private static SparkSession session() {
    return SparkSession.builder()
        .master(System.getProperty("spark.master", "local[*]"))
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .getOrCreate();
  }

  private static Map<String, Object> answer(SparkSession spark, String sql) {
    try {
      if (sql.startsWith(CHECKPOINT)) {
        DeltaLog log = DeltaLog.forTable(spark, sql.substring(CHECKPOINT.length()));
        log.checkpoint(log.unsafeVolatileSnapshot(), Option.empty());
        return Map.of("rows", List.of());
      }
      return Map.of("rows", spark.sql(sql).collectAsList().stream().map(Row::json).toList());
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      return Map.of("error", e.toString());
    }
  }
}
