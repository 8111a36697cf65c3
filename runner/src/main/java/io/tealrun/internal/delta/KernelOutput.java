package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/**
 * A file that Kernel writes.
 *
 * @param sink takes the bytes of a streamed file, which its owner publishes
 */
record KernelOutput(String path, Location location, Optional<OutputStream> sink)
    implements OutputFile {
  @Override
  public PositionOutputStream create(boolean atomic) {
    OutputStream out = sink.orElseThrow();
    return new PositionOutputStream() {
      private long position;

      @Override
      public long getPos() {
        return position;
      }

      @Override
      public void write(int value) throws IOException {
        out.write(value);
        position++;
      }

      @Override
      public void write(byte[] buffer, int offset, int length) throws IOException {
        out.write(buffer, offset, length);
        position += length;
      }
    };
  }

  @Override
  public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
      throws IOException {
    byte[] text = (String.join("\n", lines.toInMemoryList()) + "\n").getBytes(UTF_8);
    if (overwrite) {
      location.replace(out -> out.write(text));
    } else {
      location.create(out -> out.write(text));
    }
  }
}
