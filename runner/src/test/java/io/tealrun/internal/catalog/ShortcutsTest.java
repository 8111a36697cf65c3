package io.tealrun.internal.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortcutsTest {
  private static final TableName NAME = TableName.parse("t", "dbo");

  @Test
  void aTableThatIsMovedBehindAShortcutIsNoticedWithinAMinute(@TempDir Path folder) {
    var now = new AtomicReference<>(Instant.EPOCH);
    var isShortcut = new AtomicBoolean();
    var shortcuts = new Shortcuts(now::get);
    var table = new DeltaTable("t", reporting(new LocalLocation(folder), isShortcut));
    shortcuts.checkNoneLeadsTo(NAME, table, /* wasRead= */ true);

    isShortcut.set(true);
    now.set(Instant.EPOCH.plusSeconds(60));

    assertThatThrownBy(() -> shortcuts.checkNoneLeadsTo(NAME, table, /* wasRead= */ true))
        .hasMessageContaining("is a shortcut");
  }

  private static Location reporting(Location folder, AtomicBoolean isShortcut) {
    return (Location)
        Proxy.newProxyInstance(
            Location.class.getClassLoader(),
            new Class<?>[] {Location.class},
            (proxy, method, args) ->
                method.getName().equals("isShortcut")
                    ? isShortcut.get()
                    : method.invoke(folder, args));
  }
}
