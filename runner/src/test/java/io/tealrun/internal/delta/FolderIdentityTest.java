package io.tealrun.internal.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TestLake;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Location.Content;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FolderIdentityTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aRemadeTableIsNoticedThoughSizeAndTimeAreTheSame() throws IOException {
    lake.append("t", "SELECT 1 AS old");
    var table = new DeltaTable("t", new Timeless(new LocalLocation(lake.tableFolder("t"))));
    TableSnapshot first = table.latest().orElseThrow();
    assertThat(table.latest()).containsSame(first);

    lake.editCommit("t", 0, text -> text.replace("old", "new"));

    assertThat(table.latest().orElseThrow().definition().schema().fields())
        .extracting(Field::name)
        .containsExactly("new");
  }

  @Test
  void filesAreNotCommittedToACopyThatHasTakenTheTablesPlace() throws IOException {
    lake.append("t", "SELECT 1 AS n");
    Path folder = lake.tableFolder("t");
    Path copy = lake.folder().resolve("copy");
    PathUtils.copyDirectory(folder, copy, StandardCopyOption.COPY_ATTRIBUTES);
    var table = new DeltaTable("t", new LocalLocation(folder));
    TableSnapshot base = table.latest().orElseThrow();
    lake.append("t", "SELECT 2 AS n");
    List<DataFile> written = new ArrayList<>(table.latest().orElseThrow().files());
    written.removeAll(base.files());
    var note = new CommitNote(Operation.WRITE, Map.of(), Map.of(), /* blindAppend= */ true);
    var change = new Change(base.definition(), written, List.of(), note);

    LocalLocation.deleteTree(folder);
    Files.move(copy, folder);

    assertThatThrownBy(() -> table.commit(Optional.of(base), change))
        .hasMessageContaining("a copy has taken");
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  /** A store whose times tell nothing, and whose tags follow the content. */
  private record Timeless(Location local) implements Location {
    @Override
    public Location resolve(String path) {
      return new Timeless(local.resolve(path));
    }

    @Override
    public String name() {
      return local.name();
    }

    @Override
    public String url() {
      return local.url();
    }

    @Override
    public Optional<Path> localPath() {
      return Optional.empty();
    }

    @Override
    public Optional<Entry> status() throws IOException {
      Entry found = local.status().orElse(null);
      if (found == null) {
        return Optional.empty();
      }
      String tag = found.isFolder() ? "" : String.valueOf(Arrays.hashCode(readAllBytes()));
      return Optional.of(new Entry(this, found.isFolder(), found.size(), Instant.EPOCH, tag));
    }

    @Override
    public List<Entry> listFrom(String firstName) throws IOException {
      List<Entry> entries = new ArrayList<>();
      for (Entry entry : local.listFrom(firstName)) {
        new Timeless(entry.location()).status().ifPresent(entries::add);
      }
      return entries;
    }

    @Override
    public SeekableByteChannel open() throws IOException {
      return local.open();
    }

    @Override
    public void create(Content content) throws IOException {
      local.create(content);
    }

    @Override
    public void replace(Content content) throws IOException {
      local.replace(content);
    }

    @Override
    public void delete() throws IOException {
      local.delete();
    }
  }
}
