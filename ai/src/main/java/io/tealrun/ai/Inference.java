package io.tealrun.ai;

import static io.tealrun.internal.util.Counts.count;

import io.tealrun.CancelledException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Lakehouse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Gets the replies for one run of a task: from the store where it can, and otherwise from the
 * model. The budget and the counts span all the tries that conflicts make of that run.
 */
final class Inference {
  /** As many prompts as the workers can take at once. Twice that many are in memory at most. */
  private static final int BATCH = Limits.MAX_CONCURRENCY;

  /** How long an answer may wait to be stored with others, and so what a killed process loses. */
  private static final Duration STORE_WITHIN = Duration.ofMillis(200);

  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(10);

  private static final Reply.Failure NULL_IN_PROMPT =
      new Reply.Failure(
          "A column of the prompt is NULL. Leave such rows out of the query, or use coalesce.");

  private final String task;
  private final Question question;
  private final Limits limits;
  private final Lakehouse lakehouse;
  private final Consumer<String> listener;
  private final Throttle throttle;
  private final Usage usage = new Usage();
  private Optional<String> summary = Optional.empty();

  Inference(
      String task,
      Question question,
      Limits limits,
      Lakehouse lakehouse,
      Consumer<String> listener) {
    this.task = task;
    this.question = question;
    this.limits = limits;
    this.lakehouse = lakehouse;
    this.listener = listener;
    this.throttle = new Throttle(limits);
  }

  /** Gives each row its reply. In a dry run, only those get one that need no request. */
  void answer(QueryRows rows) {
    var store = new AnswerStore(lakehouse, question, task);
    AnswerLock.holding(
        store.url(),
        () -> listener.accept("waiting for another task that asks the model the same"),
        () -> answer(rows, store));
  }

  private void answer(QueryRows rows, AnswerStore store) {
    long reused = rows.reuse(store);
    Optional<Long> withoutPrompt = rows.firstWithoutPrompt();
    if (withoutPrompt.isPresent() && !storesErrors()) {
      throw NULL_IN_PROMPT.atRow(withoutPrompt.get());
    }
    rows.failThoseWithoutPrompt(NULL_IN_PROMPT);
    long pending = rows.listPending();
    if (pending > throttle.remaining()) {
      throw new TealrunException(
          "Its rows need %s, and max_requests leaves it %s, so it has not sent them. Raise max_requests, or ask about fewer rows."
              .formatted(count(pending, "request"), count(throttle.remaining(), "request")));
    } else if (pending > 0 && !lakehouse.isDryRun()) {
      listener.accept(
          "asking %s about %s; the answers are kept in %s"
              .formatted(question.model(), count(pending, "prompt"), store.place()));
      ask(rows, pending, store);
    }
    summary = Optional.of(summarize(rows.count(), rows.match(), reused, pending));
  }

  /** What the last try did, if it got as far as having its replies. */
  Optional<String> summary() {
    return summary;
  }

  private String summarize(long rows, QueryRows.Tally tally, long reused, long pending) {
    long unanswered = rows - tally.replied();
    var text = new StringJoiner(", ");
    if (lakehouse.isDryRun() && unanswered > 0) {
      String omission =
          "a real run would send %s; this dry run leaves out %s without a stored answer"
              .formatted(count(pending, "request"), count(unanswered, "row"));
      // A check that misses those rows fails the task, whose summary is then not shown.
      listener.accept(omission);
      text.add(omission);
    } else if (unanswered != 0) {
      throw new IllegalStateException("The rows and their replies differ by " + unanswered + ".");
    } else {
      text.add(usage.describe(throttle.sent()));
    }
    if (reused > 0) {
      text.add(count(reused, "stored answer") + " reused");
    }
    if (tally.failed() > 0) {
      text.add(count(tally.failed(), "row") + " with an error");
    }
    return text.toString();
  }

  private void ask(QueryRows rows, long pending, AnswerStore store) {
    try (var client = new ChatClient(question, limits.retries(), throttle, usage)) {
      var workers = new Workers(client, throttle, storesErrors());
      try {
        workers.start(Math.min(limits.concurrency(), pending));
        feed(workers, rows, pending, store);
      } finally {
        store.add(answersIn(workers.stop()));
      }
    } catch (RuntimeException e) {
      listener.accept("stopped after " + usage.describe(throttle.sent()));
      throw e;
    }
  }

  private void feed(Workers workers, QueryRows rows, long pending, AnswerStore store) {
    long submitted = 0;
    long reported = System.nanoTime();
    while (workers.outstanding() > 0 || (submitted < pending && throttle.failure().isEmpty())) {
      if (workers.outstanding() <= BATCH && submitted < pending && throttle.failure().isEmpty()) {
        workers.submit(rows.pending(submitted, BATCH));
        submitted = Math.min(pending, submitted + BATCH);
      }
      List<Workers.Done> batch = workers.collect(BATCH, STORE_WITHIN);
      if (Thread.currentThread().isInterrupted()) {
        // No request is to start while the last answers are stored.
        throttle.fail(new CancelledException(ChatClient.CANCELLED));
      }
      store.add(answersIn(batch));
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException(ChatClient.CANCELLED);
      }
      rows.add(repliesIn(batch));
      if (System.nanoTime() - reported >= BETWEEN_REPORTS.toNanos()
          && throttle.failure().isEmpty()) {
        reported = System.nanoTime();
        report(submitted - workers.outstanding(), pending);
      }
    }
    Optional<TealrunException> failure = throttle.failure();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private void report(long done, long pending) {
    listener.accept(
        String.format(
            Locale.ROOT,
            "%,d of %s done; %s%s",
            done,
            count(pending, "prompt"),
            usage.describe(throttle.sent()),
            throttle.isPaused() ? "; waiting for the rate limit" : ""));
  }

  private static Map<String, Reply> repliesIn(List<Workers.Done> batch) {
    Map<String, Reply> replies = new HashMap<>();
    batch.forEach(
        done -> done.reply().ifPresent(reply -> replies.put(done.prompt().digest(), reply)));
    return replies;
  }

  private static Map<String, String> answersIn(List<Workers.Done> batch) {
    Map<String, String> answers = new HashMap<>();
    for (Workers.Done done : batch) {
      if (done.reply().orElse(null) instanceof Reply.Answer answer) {
        answers.put(done.prompt().digest(), answer.content());
      }
    }
    return answers;
  }

  private boolean storesErrors() {
    return question.output().errorColumn().isPresent();
  }
}
