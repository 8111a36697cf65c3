package io.tealrun.ai;

import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.Progress;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.run.TableWriter;
import io.tealrun.internal.run.WriteDefinition;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A step that writes a query's rows with a model's answers.
 *
 * @param write the write of the query alone, as a SQL task would make it
 */
record AiStep(
    Task task,
    WriteRequest write,
    Question question,
    Limits limits,
    Sessions sessions,
    Progress progress)
    implements Step {
  private static final String ANSWERED = "tealrun__answered";

  @Override
  public String kind() {
    return AiTaskType.KIND;
  }

  /** A write of the right columns that asks nothing, which is what a plan tries. */
  @Override
  public Optional<WriteRequest> request() {
    List<ParsedStatement> script = new ArrayList<>(write.leading());
    script.add(inPlaceOfQuery(QueryRows.withoutAnswers(write.query().text(), question)));
    return Optional.of(write.withScript(script));
  }

  @Override
  public List<Statement> statements() {
    return write.statements();
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    TaskLineage sql = reader.ofWrite(write.statements(), write);
    var lineage =
        new TaskLineage(
            sql.reads(),
            sql.writes(),
            sql.unknown(),
            sql.files(),
            question.output().errorColumn().isPresent()
                ? Optional.of("it asks again about rows that had errors")
                : sql.unrepeatable(),
            // So a changed-only run notices another model, prompt or output.
            Stream.concat(sql.definitions().stream(), Stream.of(question.definition())).toList(),
            sql.quarantine());
    return write.newFiles().map(files -> lineage.lookingFor(files.pattern())).orElse(lineage);
  }

  @Override
  public String definition() {
    return question.definition() + new WriteDefinition(write).text();
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    var inference = new Inference(task.name(), question, limits, sessions.lakehouse(), this::tell);
    WriteRequest answered =
        write
            .withScript(List.of(inPlaceOfQuery("FROM " + ANSWERED)))
            .preparedBy(session -> prepare(session, inference))
            .from(tracked.apply(write.author()));
    Ending ending = Ending.of(new TableWriter(sessions).write(answered));
    // Unlike other notes, what was paid for is told even beside the reason for a skip.
    Optional<String> notes =
        Stream.concat(ending.reason().stream(), inference.summary().stream())
            .reduce((reason, summary) -> reason + "; " + summary);
    return new Ending(ending.status(), notes, ending.output());
  }

  /**
   * In the write's own session, the query sees its new files, and its reads count in a conflict.
   */
  private void prepare(LakehouseSession session, Inference inference) {
    write.leading().forEach(session::run);
    QueryRows rows = QueryRows.evaluate(session, write.query(), question);
    try {
      inference.answer(rows);
    } catch (TealrunException e) {
      throw e.withMessage(task.name() + ": " + e.getMessage(), e);
    }
    session.run(inPlaceOfQuery("CREATE TEMP VIEW " + ANSWERED + " AS " + rows.withReplies()));
  }

  private void tell(String message) {
    progress.tell(listener -> listener.message(task, Secrets.mask(message)));
  }

  private ParsedStatement inPlaceOfQuery(String sql) {
    return write.query().withText(sql).parsed();
  }
}
