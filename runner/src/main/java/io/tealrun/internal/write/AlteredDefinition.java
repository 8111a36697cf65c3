package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.ColumnChanges;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.FieldPath;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.ReaderFeature;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TypeWidening;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Alteration;
import io.tealrun.internal.sql.Alteration.AddColumn;
import io.tealrun.internal.sql.Alteration.CommentOnColumn;
import io.tealrun.internal.sql.Alteration.CommentOnTable;
import io.tealrun.internal.sql.Alteration.DropColumn;
import io.tealrun.internal.sql.Alteration.RenameColumn;
import io.tealrun.internal.sql.Alteration.SetNullable;
import io.tealrun.internal.sql.Alteration.SetProperties;
import io.tealrun.internal.sql.Alteration.SetType;
import io.tealrun.internal.sql.Alteration.UnsetProperties;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out what an {@link Alteration} makes of a table's definition, in a run and in a plan. */
record AlteredDefinition(TableName table, LakehouseSession session, TableDefinition before) {
  DefinitionChange after(Alteration alteration) {
    DefinitionChange change = unchecked(alteration);
    if (!change.definition().equals(before)) {
      TableProperties.checkChangeFeed(change.definition());
    }
    return change;
  }

  private DefinitionChange unchecked(Alteration alteration) {
    if (alteration instanceof AddColumn add) {
      return change(add(add), Operation.ADD_COLUMNS, "columns", List.of(dotted(add.column())));
    } else if (alteration instanceof DropColumn drop) {
      return change(drop(drop), Operation.DROP_COLUMNS, "columns", List.of(dotted(drop.column())));
    } else if (alteration instanceof RenameColumn rename) {
      return rename(rename);
    } else if (alteration instanceof SetType set) {
      return ofColumn(setType(set), set.column());
    } else if (alteration instanceof SetNullable set) {
      return ofColumn(setNullable(set), set.column());
    } else if (alteration instanceof CommentOnColumn comment) {
      Descriptions.refuseSecret("The comment", comment.text());
      FieldPath column = find(List.of(comment.column()));
      return ofColumn(
          with(column, column.field().withComment(comment.text())), List.of(comment.column()));
    } else if (alteration instanceof CommentOnTable comment) {
      return setProperties(Map.of(TableProperties.COMMENT, comment.text()));
    } else if (alteration instanceof SetProperties set) {
      return setProperties(set.properties());
    }
    var unset = (UnsetProperties) alteration;
    return change(
        TableProperties.unset(before, unset.keys(), unset.ifExists()),
        Operation.UNSET_TBLPROPERTIES,
        "properties",
        unset.keys());
  }

  private TableDefinition add(AddColumn add) {
    if (add.ifNotExists() && FieldPath.find(before.schema(), add.column()).isPresent()) {
      return before;
    }
    DeltaType type = typeOf(add.column(), add.type(), Optional.empty());
    TableDefinition after = new ColumnChanges(before).add(add.column(), type);
    List<ReaderFeature> needed = new ArrayList<>(ReaderFeature.neededBy(type));
    if (after.mapping() != before.mapping()) {
      needed.add(ReaderFeature.COLUMN_MAPPING); // For a name that Parquet readers cannot take.
    }
    require(needed);
    return after;
  }

  private TableDefinition drop(DropColumn drop) {
    if (drop.ifExists() && FieldPath.find(before.schema(), drop.column()).isEmpty()) {
      return before;
    }
    TableDefinition after = new ColumnChanges(before).drop(find(drop.column()));
    require(List.of(ReaderFeature.COLUMN_MAPPING));
    return after;
  }

  private DefinitionChange rename(RenameColumn rename) {
    FieldPath column = find(rename.column());
    TableDefinition after = before;
    if (!column.field().name().equals(rename.newName())) {
      after = new ColumnChanges(before).rename(column, rename.newName());
      require(List.of(ReaderFeature.COLUMN_MAPPING));
    }
    List<String> renamed = new ArrayList<>(rename.column());
    renamed.set(renamed.size() - 1, rename.newName());
    return new DefinitionChange(
        after,
        Operation.RENAME_COLUMN,
        Map.of("oldColumnPath", column.toString(), "newColumnPath", dotted(renamed)));
  }

  private TableDefinition setType(SetType set) {
    FieldPath column = find(set.column());
    DeltaType wanted = typeOf(set.column(), set.type(), Optional.of(column.type()));
    if (column.field().declaredType() instanceof BoundedString bounded
        && wanted == Primitive.STRING) {
      if (bounded.padded() || set.type().sql().contains("(")) {
        throw new TealrunException(
            "Column %s is %s. Only a VARCHAR(n) can change, and only to VARCHAR without a length."
                .formatted(column, bounded.spelling()));
      }
      return with(column, column.field().withoutLength());
    }
    Field wider =
        TypeWidening.apply(column.field(), wanted).orElseThrow(() -> noWidening(column, wanted));
    if (wider.equals(column.field())) {
      return before;
    }
    TableDefinition after = new ColumnChanges(before).widen(column, wider);
    List<ReaderFeature> needed = new ArrayList<>(ReaderFeature.neededBy(wider.type()));
    if (TypeWidening.isRecorded(column.type(), wider.type())) {
      needed.add(0, ReaderFeature.TYPE_WIDENING);
    } else if (after.mapping() != before.mapping()) {
      needed.add(ReaderFeature.COLUMN_MAPPING);
    }
    require(needed);
    return after;
  }

  private TealrunException noWidening(FieldPath column, DeltaType wanted) {
    return new TealrunException(
        "Delta cannot change %s from %s to %s without writing the rows anew. %s"
            .formatted(
                column,
                column.type().sql(),
                wanted.sql(),
                column.isNested()
                    ? "Overwrite the table with a query that casts it."
                    : "To do that, run: " + Widening.rewrite(table, column.field(), wanted.sql())));
  }

  private TableDefinition setNullable(SetNullable set) {
    FieldPath column = find(set.column());
    if (column.isNested() && !set.nullable()) {
      throw new TealrunException(
          "SET NOT NULL is for whole columns. For the field " + column + ", use a check.");
    }
    return with(column, column.field().withNullable(set.nullable()));
  }

  private DefinitionChange setProperties(Map<String, String> properties) {
    Descriptions.refuseSecrets(properties);
    return change(
        TableProperties.alter(session.snapshots().snapshot(table), before, properties),
        Operation.SET_TBLPROPERTIES,
        "properties",
        new TreeMap<>(properties));
  }

  /** As in CREATE TABLE, but a TIMESTAMP that was a date or a wall clock is a wall clock. */
  private DeltaType typeOf(
      List<String> column, Alteration.ColumnType type, Optional<DeltaType> old) {
    String name = dotted(column);
    String query = "SELECT CAST(NULL AS %s) AS %s".formatted(type.sql(), Quote.identifier(name));
    List<Column> described =
        session.query(new Statement("The type of " + name, 1, query), session.duckdb()::describe);
    DuckType.Struct given = DuckType.of(described);
    // A column lends its wall clocks to the type that replaces it.
    DeltaType lent =
        type.wallClocks()
            ? asWallClocks(fitted(given, List.of()), Primitive.TIMESTAMP)
            : asWallClocks(old.orElse(Primitive.VOID), Primitive.DATE);
    DeltaType fitted = fitted(given, List.of(Field.of(name, lent)));
    if ((fitted.isNested() || column.size() > 1)
        && fitted.leaves().anyMatch(Primitive.VARIANT::equals)) {
      throw new TealrunException(
          "tealrun could not write it with a variant inside a struct, array or map. Make the variant a column of its own.");
    }
    return fitted;
  }

  private static DeltaType fitted(DuckType.Struct given, List<Field> old) {
    return new SchemaFit(WriteOptions.of(Mode.OVERWRITE))
        .replacing(given, new Struct(old))
        .fields()
        .get(0)
        .type();
  }

  private static DeltaType asWallClocks(DeltaType type, Primitive leaf) {
    return type == leaf
        ? Primitive.TIMESTAMP_NTZ
        : type.withParts(
            type.parts().stream()
                .map(part -> part.withType(asWallClocks(part.type(), leaf)))
                .toList());
  }

  private void require(List<ReaderFeature> features) {
    Optional<TableSnapshot> base = session.snapshots().snapshot(table);
    List<ReaderFeature> lacking =
        features.stream().filter(feature -> !feature.isOn(base, before)).toList();
    if (!lacking.isEmpty()) {
      throw new TealrunException(ReaderFeature.request(lacking, Widening.quoted(table)));
    }
  }

  private FieldPath find(List<String> column) {
    return FieldPath.of(before.schema(), column);
  }

  private TableDefinition with(FieldPath column, Field changed) {
    return changed.equals(column.field()) ? before : before.withSchema(column.replacedBy(changed));
  }

  private static DefinitionChange ofColumn(TableDefinition after, List<String> column) {
    return change(after, Operation.CHANGE_COLUMN, "column", Map.of("name", dotted(column)));
  }

  private static DefinitionChange change(
      TableDefinition after, Operation operation, String parameter, Object value) {
    return new DefinitionChange(after, operation, Map.of(parameter, Json.print(value)));
  }

  private static String dotted(List<String> column) {
    return String.join(".", column);
  }
}
