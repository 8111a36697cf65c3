package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Batch;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TableStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One write of a script's result to a table, with every parameter in place.
 *
 * @param script any statements, then the query
 * @param newFiles where it looks for the files that its table has not taken
 * @param preparation what each run does before the script
 * @param alreadyDone why a version of the table needs this write no more, if so
 */
public record WriteRequest(
    Settings settings,
    List<ParsedStatement> script,
    Optional<NewFiles> newFiles,
    Optional<Consumer<LakehouseSession>> preparation,
    Function<TableSnapshot, Optional<String>> alreadyDone,
    Author author) {

  /** What its task or statement says, as opposed to what a run adds. */
  record Settings(
      TableName table,
      WriteOptions options,
      Optional<Statement> where,
      Optional<Statement> deleteWhen,
      RowChecks checks,
      Optional<String> batch,
      Optional<TableStatement> statement,
      Optional<ClusterQuery> cluster) {}

  private WriteRequest(Settings settings, List<ParsedStatement> script, Author author) {
    this(
        settings, script, Optional.empty(), Optional.empty(), snapshot -> Optional.empty(), author);
  }

  /** Checks that the options go together, and substitutes parameters in them. */
  public static WriteRequest of(
      TableName table,
      WriteOptions options,
      List<ParsedStatement> script,
      Map<String, @Nullable Object> params,
      Author author) {
    return of(table, options, script, Optional.empty(), params, author);
  }

  /** The same, for a query that a cluster may run. */
  public static WriteRequest of(
      TableName table,
      WriteOptions options,
      List<ParsedStatement> script,
      Optional<ClusterQuery> cluster,
      Map<String, @Nullable Object> params,
      Author author) {
    String subject = author.task().isEmpty() ? table.toString() : author.task();
    Optional<String> mismatch = options.mismatch();
    if (mismatch.isPresent()) {
      throw new TealrunException(subject + ": " + mismatch.get());
    }
    new Descriptions(options).refuseSecrets(subject);
    var text = new OptionText(script, params);
    var settings =
        new Settings(
            table,
            options,
            options.where().map(where -> text.predicate("where of " + subject, where)),
            options.deleteWhen().map(when -> text.predicate("delete_when of " + subject, when)),
            cluster.isPresent() && ClusterQuery.writesFiles(options.mode())
                ? RowChecks.ofCluster(options.checks(), subject)
                : RowChecks.of(options.checks(), script, params, subject),
            options
                .batchId()
                .map(
                    id ->
                        Batch.withId(author.task(), text.plain("batch_id of " + subject, id))
                            .identifier()),
            Optional.empty(),
            cluster);
    return new WriteRequest(settings, script, author);
  }

  /** The write that a CREATE TABLE or INSERT asks for. */
  public static WriteRequest of(TableName table, TableStatement statement, Author author) {
    var settings =
        new Settings(
            table,
            WriteOptions.of(new TableStatementRules(statement).mode()),
            Optional.empty(),
            Optional.empty(),
            new RowChecks(List.of(), Map.of()),
            Optional.empty(),
            Optional.of(statement),
            Optional.empty());
    return new WriteRequest(settings, List.of(statement.query().parsed()), author);
  }

  public WriteRequest from(Author other) {
    return new WriteRequest(settings, script, newFiles, preparation, alreadyDone, other);
  }

  /** The same write, of the files that match a pattern and that its table has not taken. */
  public WriteRequest ofNewFiles(
      String pattern, Map<String, @Nullable Object> params, Lakehouse lakehouse) {
    Optional<NewFiles> files = Optional.of(NewFiles.of(pattern, this, params, lakehouse));
    return new WriteRequest(settings, script, files, preparation, alreadyDone, author);
  }

  /** The same write, of another script's rows. */
  public WriteRequest withScript(List<ParsedStatement> other) {
    return new WriteRequest(settings, other, newFiles, preparation, alreadyDone, author);
  }

  public WriteRequest preparedBy(Consumer<LakehouseSession> action) {
    return new WriteRequest(settings, script, newFiles, Optional.of(action), alreadyDone, author);
  }

  /** The same write, which is skipped on a version for which {@code reason} gives one. */
  public WriteRequest skippedIf(Function<TableSnapshot, Optional<String>> reason) {
    Function<TableSnapshot, Optional<String>> either =
        snapshot -> alreadyDone.apply(snapshot).or(() -> reason.apply(snapshot));
    return new WriteRequest(settings, script, newFiles, preparation, either, author);
  }

  /** The same write, of its rows in place of the table's. Nothing makes it needless. */
  public WriteRequest overwriting() {
    var replacing =
        new Settings(
            table(),
            options().withMode(Mode.OVERWRITE),
            where(),
            deleteWhen(),
            checks(),
            batch(),
            statement().map(TableStatement::replacing),
            cluster());
    return new WriteRequest(
        replacing, script, newFiles, preparation, snapshot -> Optional.empty(), author);
  }

  public TableName table() {
    return settings.table();
  }

  public WriteOptions options() {
    return settings.options();
  }

  /** The predicate of replace_where, in brackets. */
  public Optional<Statement> where() {
    return settings.where();
  }

  /** The predicate of delete_when, in brackets. */
  public Optional<Statement> deleteWhen() {
    return settings.deleteWhen();
  }

  /** That predicate, as it is to be evaluated on the query's rows. */
  Optional<Statement> deleteWhenIn(LakehouseSession session) {
    return deleteWhen().map(when -> SparkStrings.inDeleteWhen(session, query(), when));
  }

  public RowChecks checks() {
    return settings.checks();
  }

  /** The transaction identifier that makes it exactly-once. */
  public Optional<String> batch() {
    return settings.batch();
  }

  /** The CREATE TABLE or INSERT that asks for it, if one does. */
  public Optional<TableStatement> statement() {
    return settings.statement();
  }

  /** Gives the rows that its script reads, if a cluster runs its query. */
  public Optional<ClusterQuery> cluster() {
    return settings.cluster();
  }

  /** All the users' SQL in it: the script, then any predicate as a query, then the checks. */
  public List<Statement> statements() {
    return Stream.of(
            script.stream().map(ParsedStatement::statement),
            Stream.concat(where().stream(), deleteWhen().stream())
                .map(predicate -> predicate.withText("SELECT " + predicate.text())),
            checks().statements().stream())
        .flatMap(part -> part)
        .toList();
  }

  public boolean leavesFilesToCluster() {
    return cluster().isPresent() && ClusterQuery.writesFiles(options().mode());
  }

  Optional<TableStatementRules> rules() {
    return statement().map(TableStatementRules::new);
  }

  /** Reports a mismatch between the query and the table at the query's place. */
  <T> T atQuery(Supplier<T> step) {
    try {
      return step.get();
    } catch (TealrunException e) {
      throw new QueryException(
          query().place() + ": Cannot write " + table() + ". " + e.getMessage(), e);
    }
  }

  /** The statements before the query. */
  public List<ParsedStatement> leading() {
    return script.subList(0, script.size() - 1);
  }

  public Statement query() {
    return script.get(script.size() - 1).statement();
  }
}
