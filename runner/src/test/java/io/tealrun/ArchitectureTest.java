package io.tealrun;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.tealrun");

  /** From the top down. Packages on one line are peers. */
  private static final List<String> LAYERS =
      List.of(
          "api kinds",
          "run jdbc",
          "config lineage report",
          "tasks source export maintenance",
          "write",
          "catalog",
          "files",
          "scan formats expression",
          "delta",
          "duckdb",
          "sql result",
          "storage",
          "http",
          "util");

  @Test
  void dependenciesPointDownwards() {
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LAYERS.subList(0, i)))
          .allowEmptyShould(true)
          .check(PRODUCT);
    }
  }

  @Test
  void thePublicApiIsBelowEveryLayer() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.tealrun.internal..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.tealrun.internal..")
        .check(PRODUCT);
  }

  @Test
  void thePublicApiIsInTheSdkAndTheRestInTheRunner() {
    assertThat(PRODUCT)
        .allSatisfy(
            type ->
                assertThat(origin(type.reflect()).equals(origin(Tealrun.class)))
                    .as("whether %s is in the SDK", type.getName())
                    .isNotEqualTo(type.getPackageName().startsWith("io.tealrun.internal")));
  }

  private static String origin(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().toString();
  }

  @Test
  void everyInternalPackageIsALayer() {
    classes()
        .that()
        .resideInAPackage("io.tealrun.internal..")
        .should()
        .resideInAnyPackage(packages(LAYERS))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "io.delta..,delta",
    "org.duckdb..,duckdb",
    "org.apache.hadoop..,storage",
    "com.azure.identity..,storage.azure",
    "org.apache.hadoop.fs.azurebfs..,storage.azure",
    "software.amazon..,storage.s3",
    "okhttp3..,http storage",
    "okio..,http",
    "dev.failsafe..,util",
    "com.github.benmanes.caffeine..,util"
  })
  void aLibraryIsUsedByOneLayerAlone(String library, String layer) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of(layer)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void httpClientsAreSetUpInOnePlace() {
    noClasses()
        .that()
        .doNotHaveSimpleName("HttpClient")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("okhttp3\\.OkHttpClient.*|java\\.net\\.http\\..*")
        .check(PRODUCT);
  }

  @Test
  void publicSignaturesHoldNoEngineType() {
    assertThat(
            PRODUCT.stream()
                .filter(type -> type.getPackageName().equals("io.tealrun"))
                .map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .flatMap(ArchitectureTest::signatures))
        .isNotEmpty()
        .noneMatch(
            Pattern.compile(
                    "io\\.delta\\.|org\\.apache\\.hadoop\\.|org\\.duckdb\\.|software\\.amazon\\.")
                .asPredicate());
  }

  private static Stream<String> signatures(Class<?> type) {
    return Stream.of(
            Stream.of(type.toGenericString() + " extends " + type.getGenericSuperclass()),
            Arrays.stream(type.getGenericInterfaces()).map(Type::getTypeName),
            Arrays.stream(type.getConstructors()).map(Executable::toGenericString),
            Arrays.stream(type.getMethods()).map(Executable::toGenericString),
            Arrays.stream(type.getFields()).map(Field::toGenericString))
        .flatMap(Function.identity());
  }

  private static String[] packages(List<String> layers) {
    return layers.stream()
        .flatMap(Pattern.compile(" ")::splitAsStream)
        .map(name -> "io.tealrun.internal." + name + "..")
        .toArray(String[]::new);
  }
}
