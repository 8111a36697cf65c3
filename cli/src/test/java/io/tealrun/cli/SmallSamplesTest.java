package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs copies of the samples that need nothing but their own files. */
class SmallSamplesTest {
  @TempDir Path copy;

  @Test
  void contactsAreDeduplicatedAndInvalidRowsSetAside() throws IOException {
    runTwice("deduplicate");

    assertThat(csv("crm", "SELECT contact_id, email FROM contacts ORDER BY ALL"))
        .containsExactly(
            "1,buying@harbour.example",
            "2,hello@mill.example",
            "4,info@station.example",
            "5,chef@park.example");
    assertThat(csv("crm", "SELECT contact_id, problem FROM contacts_rejected ORDER BY ALL"))
        .containsExactly("3,email is not an address", "4,updated is not a date like 2024-01-31");
  }

  @Test
  void javaScoresEveryAccount() throws IOException {
    runTwice("java-scoring");

    assertThat(csv("subscriptions", "FROM churn_risk ORDER BY ALL"))
        .containsExactly("1,0.052", "2,0.413", "3,0.957", "4,0.119");
  }

  @Test
  void theParentRunsBothChildrenWithItsParameter() throws IOException {
    runTwice("parent-pipeline");

    assertThat(csv("warehouse", "FROM reorder ORDER BY ALL"))
        .containsExactly("Burr grinder,7", "Espresso machine,2");
  }

  @Test
  void landingFilesAreLoadedOnce() throws IOException {
    runTwice("landing-folder");
    Files.writeString(copy.resolve("landing/2024-03-03.csv"), "parcel,depot,grams\n4,South,50\n");
    run().result();

    assertThat(csv("deliveries", "FROM depot_weights ORDER BY ALL"))
        .containsExactly("North,2000", "South,500");
  }

  @Test
  void anUntidyExportIsReadAndAnUnreadableOneFailsWithItsCause() throws IOException {
    copySample("deduplicate");
    Path export = copy.resolve("data/contacts.csv");
    String clean = Files.readString(export);
    run().result();
    List<String> expected = csv("crm", "FROM contacts_checked ORDER BY ALL");

    for (String untidy : List.of("Contacts,,,\n,,,\n" + clean, clean.replaceFirst("\n", "\r\n"))) {
      Files.writeString(export, untidy);
      run().result();
      assertThat(csv("crm", "FROM contacts_checked ORDER BY ALL")).isEqualTo(expected);
    }

    Files.writeString(export, clean.replaceAll("(2024)-(..)-(..)", "$3/$2/$1"));
    Invocation run = run();
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("updated is not a date");
  }

  @Test
  void aSpreadsheetsExportIsReadButAnAmbiguousNumberIsNot() throws IOException {
    copySample("parent-pipeline");
    Path export = copy.resolve("load/data/stock.csv");
    String saved = "\uFEFFDepot; Product ;ON_HAND\r\nNorth;Milk jug;3\r\n;;\r\n";

    Files.writeString(export, saved);
    run().result();
    Files.writeString(export, saved + "South;Milk jug;1.200\r\n");

    assertThat(run().err()).contains("1.200 is not a whole number");
    assertThat(csv("warehouse", "FROM stock")).containsExactly("North,Milk jug,3");
  }

  private void runTwice(String sample) throws IOException {
    copySample(sample);
    run().result();
    run().result();
  }

  private Invocation run() {
    return Invocation.of(Map.of(), "run", copy.resolve("pipeline.yaml").toString());
  }

  private void copySample(String name) throws IOException {
    Path sample = Path.of("../sample-sql", name);
    try (Stream<Path> paths = Files.walk(sample)) {
      for (Path path :
          paths.skip(1).filter(path -> !path.startsWith(sample.resolve("lake"))).toList()) {
        Files.copy(path, copy.resolve(sample.relativize(path)));
      }
    }
  }

  private List<String> csv(String lakehouse, String sql) {
    return Invocation.of(
            Invocation.environment(copy.resolve("lake"), lakehouse), "sql", sql, "--format=csv")
        .result()
        .lines()
        .skip(1)
        .toList();
  }
}
