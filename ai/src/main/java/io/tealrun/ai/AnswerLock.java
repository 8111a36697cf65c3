package io.tealrun.ai;

import io.tealrun.CancelledException;
import java.util.HashSet;
import java.util.Set;

/**
 * Lets one task of this process at a time use a folder of answers. Two that asked about a prompt
 * together would both pay for it, and could write different answers.
 */
final class AnswerLock {
  private static final Set<String> HELD = new HashSet<>();

  private AnswerLock() {}

  /** Does the work once no other thread has the folder. An interrupt ends the wait. */
  static void holding(String folder, Runnable onWaiting, Runnable work) {
    if (!tryAcquire(folder)) {
      onWaiting.run();
      acquire(folder);
    }
    try {
      work.run();
    } finally {
      release(folder);
    }
  }

  private static synchronized boolean tryAcquire(String folder) {
    return HELD.add(folder);
  }

  private static synchronized void acquire(String folder) {
    try {
      while (!HELD.add(folder)) {
        AnswerLock.class.wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException(ChatClient.CANCELLED, e);
    }
  }

  private static synchronized void release(String folder) {
    HELD.remove(folder);
    AnswerLock.class.notifyAll();
  }
}
