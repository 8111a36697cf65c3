package io.tealrun.internal.delta;

import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;

/**
 * A file that Kernel reads.
 *
 * @param size 0 when Kernel does not know it
 */
record KernelInput(String path, LogFile file, long size) implements InputFile {
  @Override
  public long length() throws IOException {
    return size > 0
        ? size
        : file.location().status().orElseThrow(() -> new FileNotFoundException(path)).size();
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    try {
      return new ChannelStream(file.opener().get());
    } catch (NoSuchFileException e) {
      throw new FileNotFoundException(path + " is missing"); // The only absence that Kernel knows.
    }
  }

  private static final class ChannelStream extends SeekableInputStream {
    private final SeekableByteChannel channel;
    private final InputStream in;

    ChannelStream(SeekableByteChannel channel) {
      this.channel = channel;
      this.in = Channels.newInputStream(channel);
    }

    @Override
    public long getPos() throws IOException {
      return channel.position();
    }

    @Override
    public void seek(long position) throws IOException {
      channel.position(position);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return in.read(buffer, offset, length);
    }

    @Override
    public void readFully(byte[] buffer, int offset, int length) throws IOException {
      if (in.readNBytes(buffer, offset, length) < length) {
        throw new EOFException("a file of the log is cut short");
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
