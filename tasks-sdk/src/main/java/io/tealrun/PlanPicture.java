package io.tealrun;

/** Draws a plan: a box for each task, and an arrow to it from each task that it waits for. */
public final class PlanPicture {
  private PlanPicture() {}

  /** The plan in Graphviz's language. */
  public static String dot(Plan plan) {
    return Runner.get().dot(plan);
  }

  /** The plan as an SVG image that suits light and dark pages. Graphviz is not needed. */
  public static String svg(Plan plan) {
    return Runner.get().svg(plan);
  }
}
