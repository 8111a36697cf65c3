package io.tealrun.internal.delta;

import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.utils.CloseableIterable;
import io.tealrun.CommitOutcomeUnknownException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * One try at one version, through Kernel's transaction. Its public builders cannot change a schema
 * while keeping the table's id and properties, so the transaction is made directly.
 */
final class Commit {
  /** Ends each commit's engineInfo. The number tells this writer from that of the first release. */
  static final String ENGINE = "tealrun 2";

  /**
   * Features that only say what new rows must be like. Kernel refuses them; writes enforce them.
   */
  private static final Set<TableFeature> ROW_RULES =
      Set.of(
          TableFeatures.INVARIANTS_W_FEATURE,
          TableFeatures.CONSTRAINTS_W_FEATURE,
          TableFeatures.GENERATED_COLUMNS_W_FEATURE,
          TableFeatures.IDENTITY_COLUMNS_W_FEATURE);

  private final DeltaTable table;
  private final Optional<String> newId;
  private final Optional<TableSnapshot> base;
  private final Optional<Metadata> newMetadata;
  private final Optional<Protocol> newProtocol;

  Commit(DeltaTable table, Optional<TableSnapshot> base, TableDefinition definition) {
    this(table, base, definition, Optional.empty());
  }

  /** {@code newId} is for a table that the commit makes, which otherwise gets a random one. */
  Commit(
      DeltaTable table,
      Optional<TableSnapshot> base,
      TableDefinition definition,
      Optional<String> newId) {
    this.newId = newId;
    this.table = table;
    this.base = base;
    try {
      boolean unchanged = base.isPresent() && base.get().definition().equals(definition);
      newMetadata =
          unchanged ? Optional.empty() : Optional.of(metadata(ReaderFeature.stored(definition)));
      newProtocol = protocolFor(definition);
    } catch (RuntimeException e) {
      throw table.failure("write", e);
    }
  }

  private Optional<SnapshotImpl> kernelBase() {
    return base.map(TableSnapshot::kernel);
  }

  private Metadata metadata(TableDefinition definition) {
    Optional<Metadata> old = kernelBase().map(SnapshotImpl::getMetadata);
    String schema = SchemaJson.print(definition.schema());
    return new Metadata(
        old.map(Metadata::getId).or(() -> newId).orElseGet(() -> UUID.randomUUID().toString()),
        old.flatMap(Metadata::getName),
        definition.description(),
        old.map(Metadata::getFormat).orElseGet(Format::new),
        schema,
        KernelSchema.of(definition.schema()),
        VectorUtils.buildArrayValue(definition.partitionColumns(), StringType.STRING),
        old.map(Metadata::getCreatedTime).orElseGet(() -> Optional.of(System.currentTimeMillis())),
        VectorUtils.stringStringMapValue(definition.properties()));
  }

  /** The lowest protocol that serves, if the table does not have it yet. */
  private Optional<Protocol> protocolFor(TableDefinition definition) {
    Optional<Protocol> current = kernelBase().map(SnapshotImpl::getProtocol);
    Protocol needed = current.orElseGet(() -> new Protocol(1, 2));
    if (newMetadata.isPresent()) {
      Protocol raised = raisedFor(newMetadata.get(), ReaderFeature.askedFor(definition), needed);
      // What the table did without until now is not this change's to ask for.
      if (base.isEmpty()
          || raised.equals(needed)
          || !raised.equals(raisedFor(metadata(base.get().definition()), Set.of(), needed))) {
        needed = raised;
      }
    }
    // Kernel overlooks that NOT NULL is an invariant. Spark opens no table that lacks the feature.
    if (needed.supportsWriterFeatures()
        && !needed.supportsFeature(TableFeatures.INVARIANTS_W_FEATURE)
        && hasNotNull(definition.schema())) {
      needed = needed.withFeature(TableFeatures.INVARIANTS_W_FEATURE);
    }
    return current.equals(Optional.of(needed)) ? Optional.empty() : Optional.of(needed);
  }

  private static Protocol raisedFor(Metadata metadata, Set<TableFeature> asked, Protocol from) {
    return TableFeatures.autoUpgradeProtocolBasedOnMetadata(metadata, asked, from)
        .map(upgrade -> upgrade._1)
        .orElse(from);
  }

  /** Inside an array or a map, it is no invariant. */
  private static boolean hasNotNull(DeltaType.Struct struct) {
    return struct.fields().stream()
        .anyMatch(
            field ->
                !field.nullable()
                    || (field.type() instanceof DeltaType.Struct nested && hasNotNull(nested)));
  }

  boolean changesProtocol() {
    return newProtocol.isPresent();
  }

  /** Fails if the table has a feature that a commit cannot honour. */
  void check() {
    try {
      Protocol protocol = newProtocol.orElseGet(() -> kernelBase().orElseThrow().getProtocol());
      Metadata metadata = newMetadata.orElseGet(() -> kernelBase().orElseThrow().getMetadata());
      TableFeatures.validateKernelCanWriteToTable(
          withoutRowRules(protocol), metadata, TableFileIo.ROOT);
      if (TableFeatures.isCatalogManagedSupported(protocol)) {
        throw new UnsupportedOperationException("a catalog manages its commits (catalogManaged)");
      }
      TableConfig.CHECKPOINT_INTERVAL.fromMetadata(metadata);
    } catch (RuntimeException e) {
      throw table.failure("write", e);
    }
  }

  private static Protocol withoutRowRules(Protocol protocol) {
    if (protocol.getMinWriterVersion() > TableFeatures.TABLE_FEATURES_MIN_WRITER_VERSION) {
      return protocol;
    }
    Set<TableFeature> features =
        new HashSet<>(protocol.getImplicitlyAndExplicitlySupportedFeatures());
    features.removeAll(ROW_RULES);
    return new Protocol(
            TableFeatures.TABLE_FEATURES_MIN_READER_VERSION,
            TableFeatures.TABLE_FEATURES_MIN_WRITER_VERSION)
        .withFeatures(features);
  }

  /** Empty if another writer took the version. */
  Optional<TableSnapshot> attempt(Change change) {
    check();
    var committer = new LogCommitter(table, base, change);
    try {
      var transaction =
          new TransactionImpl(
              /* isCreateOrReplace= */ base.isEmpty(),
              new io.delta.kernel.internal.fs.Path(TableFileIo.ROOT),
              kernelBase()
                  .map(
                      snapshot ->
                          change.removed().isEmpty()
                              ? snapshot
                              : KernelSnapshots.withoutChecksum(
                                  snapshot, snapshot.getMetadata(), table.engine())),
              ENGINE,
              io.delta.kernel.Operation.WRITE,
              newProtocol,
              newMetadata,
              committer,
              Optional.empty(),
              Optional.empty(),
              /* maxRetriesOpt= */ Optional.of(0),
              /* logCompactionInterval= */ 0,
              System::currentTimeMillis) {
            /** Only Kernel's report asks, which would replay the log once the commit is made. */
            @Override
            public Optional<List<io.delta.kernel.expressions.Column>>
                getEffectiveClusteringColumns() {
              return Optional.empty();
            }
          };
      var actions =
          CloseableIterable.inMemoryIterable(
              Utils.toCloseableIterator(
                  change.kernelActions().stream().map(Action::toKernel).iterator()));
      var committed =
          (SnapshotImpl)
              transaction.commit(table.engine(), actions).getPostCommitSnapshot().orElseThrow();
      // Kernel adds row ids as it commits, so only the log knows the files of such a table.
      boolean filesKnown = !TableFeatures.isRowTrackingSupported(committed.getProtocol());
      List<DataFile> files = base.isPresent() ? base.get().filesAfter(change) : change.added();
      var snapshot =
          new TableSnapshot(table, committed, filesKnown ? files : null, committer.tag());
      snapshot.inheritTransactions(base, change);
      return Optional.of(snapshot);
    } catch (RuntimeException e) {
      return switch (committer.state()) {
        case LOST_RACE -> Optional.empty();
        case NOT_WRITTEN -> throw table.failure("write", e);
        case MAY_BE_WRITTEN ->
            throw new CommitOutcomeUnknownException(
                "It is not known whether version %s of %s was committed, because storage did not confirm it: %s. Nothing was deleted. Look at the table's history before running the task again."
                    .formatted(
                        base.map(TableSnapshot::version).orElse(-1L) + 1,
                        table.name(),
                        e.getMessage()),
                e);
      };
    }
  }
}
