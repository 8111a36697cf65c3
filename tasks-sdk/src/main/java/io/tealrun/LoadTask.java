package io.tealrun;

import java.util.Map;

/** A task that writes a source's rows to a table. Made by {@link Task#load}. */
public final class LoadTask extends AbstractTask<LoadTask> implements Writes<LoadTask> {
  static final Attribute<Source> SOURCE = new Attribute<>("source");
  private static final Attribute<WriteOptions> OPTIONS = new Attribute<>("options");

  LoadTask(Map<Attribute<?>, Object> values) {
    super(values, LoadTask::new);
  }

  public Source source() {
    return get(SOURCE);
  }

  /** The table written: the name up to its first {@code __}. */
  public String table() {
    return tableByName();
  }

  @Override
  public WriteOptions options() {
    return get(OPTIONS);
  }

  @Override
  public LoadTask withOptions(WriteOptions options) {
    return with(OPTIONS, options);
  }
}
