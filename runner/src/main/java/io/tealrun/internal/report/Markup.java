package io.tealrun.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Builds HTML or SVG from constant templates. Whatever fills a template stays text. */
final class Markup {
  /** What XML cannot hold, and what would drive a terminal or reverse the text around it. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\n\\t]]");

  private final StringBuilder out = new StringBuilder();

  /** Adds a line, with each {@code {}} in it replaced by the next value. */
  Markup add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int hole = template.indexOf("{}", from);
      out.append(template, from, hole).append(escaped(value.toString()));
      from = hole + 2;
    }
    out.append(template, from, template.length()).append('\n');
    return this;
  }

  Markup add(Markup part) {
    out.append(part.out);
    return this;
  }

  /** Adds a style sheet from this package's resources. */
  Markup style(String resource) {
    try (InputStream sheet = requireNonNull(Markup.class.getResourceAsStream(resource), resource)) {
      return add("<style>\n" + new String(sheet.readAllBytes(), UTF_8) + "</style>");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String printable(String text) {
    return UNPRINTABLE.matcher(text.replace("\r\n", "\n")).replaceAll("\uFFFD");
  }

  private static String escaped(String text) {
    return printable(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
