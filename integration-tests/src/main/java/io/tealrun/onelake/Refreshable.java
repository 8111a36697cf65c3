package io.tealrun.onelake;

import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** A SQL endpoint or a semantic model, and how its refreshes go. */
public final class Refreshable {
  private final String name;
  private final String id = UUID.randomUUID().toString();
  private final Map<String, String> failures = new TreeMap<>();
  private int polls;
  private int pollsLeft;
  private int started;

  Refreshable(String name) {
    this.name = name;
  }

  /** Has each refresh end only once it has been asked about so often. */
  public synchronized Refreshable lasting(int polls) {
    this.polls = polls;
    return this;
  }

  public synchronized Refreshable failing(String table, String message) {
    failures.put(table, message);
    return this;
  }

  /** Starts a refresh, as anyone else may, and tells whether it has ended at once. */
  public synchronized boolean start() {
    started++;
    pollsLeft = polls;
    return polls == 0;
  }

  public synchronized int started() {
    return started;
  }

  public synchronized boolean isUnderWay() {
    return pollsLeft > 0;
  }

  /** Tells whether the refresh has ended. */
  synchronized boolean poll() {
    pollsLeft = Math.max(0, pollsLeft - 1);
    return pollsLeft == 0;
  }

  synchronized Map<String, String> failures() {
    return new TreeMap<>(failures);
  }

  String name() {
    return name;
  }

  String id() {
    return id;
  }
}
