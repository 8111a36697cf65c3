package io.tealrun.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
  private final BoundedCache<Integer, String> cache = new BoundedCache<>(100);

  private long kept() {
    return IntStream.range(0, 1000).filter(key -> cache.get(key).isPresent()).count();
  }

  @Test
  void keepsEverythingThatFitsAndNoMore() {
    IntStream.range(0, 10).forEach(key -> cache.put(key, "v", 10));
    assertThat(kept()).isEqualTo(10);

    IntStream.range(10, 1000).forEach(key -> cache.put(key, "v", 10));
    assertThat(kept()).isBetween(1L, 10L);
  }

  @Test
  void aReplacedValueCountsWithItsNewWeight() {
    cache.put(0, "small", 1);
    cache.put(1, "old", 99);
    cache.put(1, "new", 99);
    assertThat(cache.get(1)).contains("new");
    assertThat(kept()).isEqualTo(2);

    cache.put(0, "grown", 50);
    assertThat(kept()).isEqualTo(1);
  }
}
