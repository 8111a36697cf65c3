package io.tealrun.internal.config;

import io.tealrun.internal.util.Secrets;
import java.util.regex.Pattern;

/** A secret that a pipeline file names by its environment variable. */
public final class Secret {
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");

  private final YamlValue variable;

  // No message repeats the name, which may be the secret itself, pasted by mistake.
  Secret(YamlValue variable) {
    if (!VARIABLE.matcher(variable.freeText()).matches()) {
      throw variable.mustBe("the name of an environment variable, not the secret itself");
    }
    this.variable = variable;
  }

  String reveal() {
    return Secrets.fromEnvironment(variable.freeText())
        .orElseThrow(() -> variable.mustBe("the name of an environment variable that is set"));
  }
}
