package io.tealrun.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.LakehouseFiles;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesFolderTest {
  private final Path temp;
  private final LakehouseFiles files;

  FilesFolderTest(@TempDir Path temp) {
    this.temp = temp;
    this.files = new FilesFolder(new LocalLocation(temp.resolve("Files")));
  }

  @Test
  void overwritesOnlyWhenAsked() {
    files.writeString("in/a.csv", "é");
    assertThatThrownBy(() -> files.writeString("in/a.csv", "2"))
        .hasMessageContaining("overwriting()");
    assertThat(files.readString("in/a.csv")).isEqualTo("é");
    files.overwriting().writeString("in/a.csv", "\uFEFF3");
    assertThat(files.readString("./in//a.csv")).isEqualTo("3");
  }

  @Test
  void listsSortedAtAnyDepthWithoutUnfinishedFiles() throws IOException {
    List.of("in/b/c", "in/.keep", "in/a", "out/d").forEach(path -> files.writeString(path, ""));
    new LocalLocation(temp.resolve("Files/in/new"))
        .create(out -> assertThat(files.list("in/")).containsExactly("in/.keep", "in/a", "in/b/c"));
    assertThat(files.list("")).hasSize(5);
    assertThat(files.list("absent")).isEmpty();
  }

  @Test
  void copiesFoldersAndCopiesNothingOnAClash() throws IOException {
    files.writeString("in/a", "1");
    files.writeString("in/sub/b", "2");
    files.copyOut("in", temp.resolve("out"));
    assertThat(temp.resolve("out/sub/b")).hasContent("2");
    assertThatThrownBy(() -> files.copyOut("in/a", temp.resolve("out/sub/b")))
        .hasMessageContaining("exists already");

    files.copyIn(temp.resolve("out/a"), "again/sub/b");
    assertThatThrownBy(() -> files.copyIn(temp.resolve("out"), "again"))
        .hasMessageContaining("exists already");
    assertThat(files.exists("again/a")).isFalse();
    files.overwriting().copyIn(temp.resolve("out"), "again");
    try (InputStream in = files.open("again/sub/b")) {
      assertThat(in).hasContent("2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../a", "in/../../a", "..\\a", "", "."})
  void refusesPathsThatAreNotInside(String path) {
    assertThatThrownBy(() -> files.writeString(path, "x")).isInstanceOf(TealrunException.class);
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void saysWhyAFileCannotBeRead() {
    files.write("latin1", new byte[] {(byte) 0xE9});
    assertThatThrownBy(() -> files.readString("latin1")).hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> files.read("absent")).hasMessageContaining("does not exist");
    assertThatThrownBy(() -> files.read(temp.resolve("a").toString()))
        .hasMessageContaining("not a path inside Files");
  }
}
