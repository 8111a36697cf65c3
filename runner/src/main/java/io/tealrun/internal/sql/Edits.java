package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Replacements in a statement's text that leave every line where it was. */
public final class Edits {
  private record Edit(int start, int end, String text) {}

  private final Statement statement;
  private final List<Edit> edits = new ArrayList<>();

  public Edits(Statement statement) {
    this.statement = statement;
  }

  public Edits replace(int start, int end, String text) {
    edits.add(
        new Edit(
            start, end, text + "\n".repeat(Tokenizer.lineBreaks(statement.text(), start, end))));
    return this;
  }

  public Edits insert(int offset, String text) {
    return replace(offset, offset, text);
  }

  /** Where an offset into the result of {@link #apply} was before; -1 if it is in new text. */
  public int origin(int offset) {
    int growth = 0;
    for (Edit edit : edits) {
      if (offset < edit.start() + growth) {
        break;
      } else if (offset < edit.start() + growth + edit.text().length()) {
        return -1;
      }
      growth += edit.text().length() - (edit.end() - edit.start());
    }
    return offset - growth;
  }

  /** The statement with the edits made. They must not overlap. */
  public Statement apply() {
    edits.sort(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end));
    var text = new StringBuilder();
    int copied = 0;
    for (Edit edit : edits) {
      text.append(statement.text(), copied, edit.start()).append(edit.text());
      copied = edit.end();
    }
    return statement.withText(text.append(statement.text().substring(copied)).toString());
  }
}
