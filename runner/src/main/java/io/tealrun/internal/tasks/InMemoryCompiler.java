package io.tealrun.internal.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Runs the JDK's compiler on one task file, writing nothing to disk. */
final class InMemoryCompiler {
  private static final List<String> OPTIONS =
      List.of("-g", "-parameters", "-proc:none", "-Xmaxerrs", "10");
  private static final Pattern PACKAGE_LINE =
      Pattern.compile("(?s)(?:\\s++|//[^\\r\\n]*+|/\\*.*?\\*/)*+package\\s[^;]*+;");

  private InMemoryCompiler() {}

  static Bytecode compile(TaskFile file, Set<Path> classPath) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();

    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
      var classes = new CompiledClasses(files);
      if (!compiler
          .getTask(null, classes, diagnostics, OPTIONS, null, List.of(new Source(file)))
          .call()) {
        throw new TealrunException(errors(file, diagnostics));
      }
      return classes.bytecode();
    }
  }

  private static String errors(TaskFile file, DiagnosticCollector<JavaFileObject> diagnostics) {
    return diagnostics.getDiagnostics().stream()
        .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
        .map(
            error ->
                file.name()
                    + (error.getLineNumber() > 0 ? ":" + error.getLineNumber() : "")
                    + ": "
                    + error.getMessage(Locale.ROOT))
        .collect(joining("\n"));
  }

  private static final class Source extends SimpleJavaFileObject {
    private final String text;

    Source(TaskFile file) {
      super(uri(file.name()), Kind.SOURCE);
      this.text = file.text();
    }

    private static URI uri(String name) {
      try {
        return new URI("task", null, "/" + name, null);
      } catch (URISyntaxException e) {
        throw new TealrunException(name + " is not a valid file name.", e);
      }
    }

    /** The SDK's import shares a line with the package, so that no line moves. */
    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      Matcher packageLine = PACKAGE_LINE.matcher(text);
      int imports = packageLine.lookingAt() ? packageLine.end() : 0;
      return new StringBuilder(text).insert(imports, "import io.tealrun.*;");
    }

    /** A file is named for its task, whatever its public class is called. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
  }
}
