package io.tealrun.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.RestoreResult;
import io.tealrun.Tealrun;
import io.tealrun.TealrunBuilder;
import io.tealrun.TestLake;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.TableOperation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a restore costs, by the files that it opens. A local log is read anew for each replay. */
class RestoreWorkTest {
  private static final int COMMITS = 20;

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void tenTimesTheBatchIdsOpenNoMoreFiles() {
    int withFew = filesOpenedByRestore("few", 2);

    assertThat(filesOpenedByRestore("many", 20)).isPositive().isLessThanOrEqualTo(withFew);
  }

  private int filesOpenedByRestore(String name, int batchIds) {
    Tealrun con = lake.connect(TealrunBuilder::neverCompact);
    for (int n = 0; n < COMMITS; n++) {
      if (n < batchIds) {
        load(con, name, n);
      } else {
        con.sql("SELECT ? AS n", n).write().mode(Mode.APPEND).saveAsTable(name);
      }
    }
    var opened = new AtomicInteger();
    var table = new DeltaTable(name, counting(new LocalLocation(lake.tableFolder(name)), opened));
    Optional<TableSnapshot> latest = table.latest();

    var restore =
        (TableOperation.Ready<RestoreResult>)
            new Restore(latest.orElseThrow(), 0, Author.direct(advice -> {})).prepare();
    assertThat(table.commit(latest, restore.changeAfter().apply(latest))).isPresent();

    assertThat(lake.rows("FROM " + name)).containsExactly("0");
    assertThat(load(con, name, 0)).isFalse();
    assertThat(load(con, name, batchIds - 1)).isTrue();
    return opened.get();
  }

  private static boolean load(Tealrun con, String table, int n) {
    return con.sql("SELECT ? AS n", n)
        .write()
        .mode(Mode.APPEND)
        .batchId("b" + n)
        .saveAsTable(table)
        .committed();
  }

  private static Location counting(Location location, AtomicInteger opened) {
    InvocationHandler counter =
        (proxy, method, arguments) -> {
          if (method.getName().equals("open")) {
            opened.incrementAndGet();
          }
          try {
            Object result = method.invoke(location, arguments);
            return result instanceof Location inner ? counting(inner, opened) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Location)
        Proxy.newProxyInstance(
            Location.class.getClassLoader(), new Class<?>[] {Location.class}, counter);
  }
}
