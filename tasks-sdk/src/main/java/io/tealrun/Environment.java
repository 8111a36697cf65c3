package io.tealrun;

/** Secrets for pipelines built in Java, as {@code ${env:NAME}} gives them to a pipeline file. */
public final class Environment {
  private Environment() {}

  /** An environment variable's value, which is masked in results, plans, reports and commits. */
  public static String secret(String name) {
    return Runner.get()
        .secret(name)
        .orElseThrow(
            () ->
                new InvalidPipelineException("The environment variable " + name + " is not set."));
  }
}
