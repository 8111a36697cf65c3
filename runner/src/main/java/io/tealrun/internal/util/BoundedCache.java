package io.tealrun.internal.util;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps values in memory up to a total weight, such as their bytes, and evicts those least likely
 * to be used again. Any value may be gone at any time. Threads may share it.
 *
 * <p>Loading Caffeine takes 50 ms or more, so this is a plain map until it is full for the first
 * time, which in a short run it never is.
 */
public final class BoundedCache<K, V> {
  private record Weighted<V>(V value, int weight) {}

  private final long maxWeight;
  private volatile Map<K, Weighted<V>> entries = new ConcurrentHashMap<>();
  private long weightOfPlainMap;
  private boolean evicting;

  public BoundedCache(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  public Optional<V> get(K key) {
    return Optional.ofNullable(entries.get(key)).map(Weighted::value);
  }

  /** Takes the place of any value under that key. */
  public synchronized void put(K key, V value, long weight) {
    var entry = new Weighted<>(value, (int) Math.min(weight, Integer.MAX_VALUE));
    Weighted<V> replaced = entries.put(key, entry);
    if (!evicting) {
      weightOfPlainMap += entry.weight() - (replaced == null ? 0 : replaced.weight());
      if (weightOfPlainMap > maxWeight) {
        entries = EvictingMap.copyOf(entries, maxWeight);
        evicting = true;
      }
    }
  }

  private static final class EvictingMap {
    static <K, V> Map<K, Weighted<V>> copyOf(Map<K, Weighted<V>> entries, long maxWeight) {
      Map<K, Weighted<V>> copy =
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .maximumWeight(maxWeight)
              .weigher((K key, Weighted<V> entry) -> entry.weight())
              .build()
              .asMap();
      copy.putAll(entries);
      return copy;
    }
  }
}
