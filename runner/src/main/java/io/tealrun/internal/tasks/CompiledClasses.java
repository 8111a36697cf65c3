package io.tealrun.internal.tasks;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** Keeps the compiler's output in memory, and loads it. */
final class CompiledClasses extends ForwardingJavaFileManager<JavaFileManager> {
  private final Map<String, ByteArrayOutputStream> bytecode = new TreeMap<>();

  CompiledClasses(JavaFileManager files) {
    super(files);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      JavaFileManager.Location location,
      String className,
      JavaFileObject.Kind kind,
      FileObject sibling) {
    return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
      @Override
      public OutputStream openOutputStream() {
        var bytes = new ByteArrayOutputStream();
        bytecode.put(className, bytes);
        return bytes;
      }
    };
  }

  /** All the classes, not yet initialized. */
  List<Class<?>> load(ClassLoader parent) throws ClassNotFoundException {
    var loader = new Loader(parent, bytecode);
    List<Class<?>> classes = new ArrayList<>();
    for (String name : bytecode.keySet()) {
      classes.add(loader.loadClass(name));
    }
    return classes;
  }

  private static final class Loader extends ClassLoader {
    private final Map<String, ByteArrayOutputStream> bytecode;

    Loader(ClassLoader parent, Map<String, ByteArrayOutputStream> bytecode) {
      super(parent);
      this.bytecode = bytecode;
    }

    /** The file's own classes come first: the application may hold a stale copy of them. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      ByteArrayOutputStream own = bytecode.get(name);
      if (own == null) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, own.toByteArray(), 0, own.size());
    }
  }
}
