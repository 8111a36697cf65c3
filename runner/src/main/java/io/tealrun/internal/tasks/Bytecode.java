package io.tealrun.internal.tasks;

import io.tealrun.JavaTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The classes of one task file, by their names. */
record Bytecode(Map<String, byte[]> classes) {

  /** The file's task, with none of its classes initialized yet. */
  JavaTask load(ClassLoader parent, String fileName) throws ClassNotFoundException {
    var loader = new Loader(parent, classes);
    List<Class<?>> loaded = new ArrayList<>();
    for (String name : classes.keySet()) {
      loaded.add(loader.loadClass(name));
    }
    return CompiledTask.among(loaded, fileName);
  }

  private static final class Loader extends ClassLoader {
    private final Map<String, byte[]> classes;

    Loader(ClassLoader parent, Map<String, byte[]> classes) {
      super(parent);
      this.classes = classes;
    }

    /** The file's own classes come first: the application may hold a stale copy of them. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      byte[] own = classes.get(name);
      if (own == null) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, own, 0, own.length);
    }
  }
}
