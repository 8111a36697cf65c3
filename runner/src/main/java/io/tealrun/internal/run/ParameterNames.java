package io.tealrun.internal.run;

import io.tealrun.Check;
import io.tealrun.ForEachTask;
import io.tealrun.JdbcSource;
import io.tealrun.RestSource;
import io.tealrun.Source;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.WriteOption;
import io.tealrun.WriteOptions;
import io.tealrun.internal.config.FileParameters;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.sql.Tokenizer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names of the parameters that a task or a pipeline declares and uses, by which a mistyped one
 * is told. An unused parameter is a mistake only if it is close to one that was left at its
 * default.
 */
public final class ParameterNames {
  private static final Pattern IN_SQL = Pattern.compile("\\$\\{?([A-Za-z_]\\w*)");
  private static final Pattern IN_JAVA = Pattern.compile("\"([\\p{L}\\p{N}_]+)\"");

  private final Set<String> declared = new HashSet<>();
  private final Set<String> used = new HashSet<>();

  private boolean unknown;

  void add(ParameterNames part) {
    declared.addAll(part.declared);
    used.addAll(part.used);
    unknown |= part.unknown;
  }

  void add(FileParameters file) {
    declared.addAll(file.declared());
    used.addAll(file.used());
  }

  /** A name in a comment is not used. */
  void addScript(String source, String sql) {
    Tokenizer.significant(source, sql).forEach(token -> addSql(token.text()));
  }

  public void addSql(String text) {
    IN_SQL.matcher(text).results().forEach(name -> used.add(name.group(1)));
  }

  /** Any string in the source could be the name that it asks for. */
  public void addJava(String source) {
    IN_JAVA.matcher(source).results().forEach(name -> used.add(name.group(1)));
  }

  /** For code whose source is not at hand, and which may ask for any. */
  public void addUnknown() {
    unknown = true;
  }

  void add(WriteOptions options) {
    for (WriteOption<?> option : WriteOptions.declared()) {
      if (option.kind() == WriteOption.Kind.TEMPLATE) {
        options.get(option).map(String.class::cast).ifPresent(this::addSql);
      }
    }
    add(options.checks());
  }

  public void add(List<Check> checks) {
    for (Check check : checks) {
      if (check.condition() instanceof Check.Sql sql) {
        addSql(sql.badRows());
      }
    }
  }

  public void add(Source source) {
    if (source instanceof JdbcSource database) {
      addSql(database.query());
      database.paramsFrom().values().forEach(this::addSql);
    } else if (source instanceof RestSource api) {
      addSql(api.url());
      Stream.of(api.headers(), api.query(), api.secretQuery())
          .forEach(templates -> templates.values().forEach(this::addSql));
    }
  }

  /** Checks the own parameters of the task that these names are of. */
  void checkOwn(Task task, Scope scope) {
    if (unknown) {
      return;
    }
    Set<String> shared = scope.shared().keySet();
    Set<String> own = new HashSet<>(task.params().keySet());
    own.removeAll(shared);
    if (scope.pipeline().params() instanceof FileParameters file) {
      own.removeAll(file.used());
    }
    check(own, task.params().keySet(), shared, scope.prefix() + task.name());
  }

  /** Checks that the iterations which these names are of use each of the loop's. */
  void checkLoop(ForEachTask loop, String task) {
    for (String name : loop.names()) {
      if (!unknown && !used.contains(name) && !loop.filledIn().contains(name)) {
        throw new TealrunException(
            "Nothing in %s uses $%s, so for_each would do the same for each value.%s Use it, or remove it from for_each."
                .formatted(task, name, Suggestions.didYouMean(name, used)));
      }
    }
  }

  /** Checks what a caller gave to the pipeline that these names are of. */
  void checkGiven(Scope scope) {
    if (scope.pipeline().params() instanceof FileParameters file) {
      check(file.given(), file.given(), scope.defaults().keySet(), "the pipeline");
    }
  }

  private void check(Set<String> doubtful, Set<String> given, Set<String> defaults, String owner) {
    List<String> leftAtDefault =
        Stream.concat(declared.stream(), defaults.stream().filter(used::contains))
            .filter(name -> !given.contains(name))
            .toList();
    for (String name : doubtful.stream().sorted().toList()) {
      if (declared.contains(name) || used.contains(name)) {
        continue;
      }
      // Any single letter is one edit from any other.
      String suggestion =
          Suggestions.didYouMean(
              name,
              leftAtDefault.stream()
                  .filter(
                      known -> known.equalsIgnoreCase(name) || known.length() + name.length() > 2)
                  .toList());
      if (!suggestion.isEmpty()) {
        throw new TealrunException(
            "Nothing in "
                + owner
                + " uses the parameter '"
                + name
                + "'."
                + suggestion
                + " If the name is right, declare it in the pipeline's params.");
      }
    }
  }
}
