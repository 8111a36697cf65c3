package io.tealrun.benchmarks;

import java.util.Locale;

/** The rows of the table, by the names that {@code --only} takes. */
enum Work {
  START,
  SAMPLE,
  OVERWRITE,
  SORTED,
  CSV,
  APPENDS,
  SMALL_CHANGES,
  HISTORY,
  MERGE,
  VECTORS,
  QUERIES,
  DELETED,
  TPCDS,
  ELT,
  SMALL_QUERIES,
  SHOW,
  RECORDS,
  OUT,
  PARTITION,
  NEW_FILES,
  CHANGES,
  PUBLISH,
  LARGE,
  GROWTH,
  ONELAKE;

  Comparison comparison() {
    return switch (this) {
      case START -> new FreshProcess();
      case OVERWRITE -> new OverwriteLineitem();
      case SAMPLE -> new SampleWithJava();
      case SORTED -> new SortedWrite();
      case SMALL_CHANGES -> new SmallChanges();
      case TPCDS -> new TpcdsQueries();
      case ELT -> new EltJob();
      case SMALL_QUERIES -> new SmallQueries();
      case RECORDS -> new JavaRecords();
      case OUT -> new RowsOut();
      case CSV -> new LoadCsv();
      case APPENDS -> new SmallAppends();
      case HISTORY -> new LongHistory();
      case MERGE -> new MergeLineitem();
      case VECTORS -> new ChangesByVectors();
      case QUERIES -> new TpchQueries();
      case DELETED -> new QueriesAfterDeletes();
      case SHOW -> new ShowLineitem();
      case PARTITION -> new OnePartition();
      case NEW_FILES -> new QuietNewFiles();
      case CHANGES -> new DailyChanges();
      case PUBLISH -> new PublishTables();
      case LARGE -> new TenTimesTheData();
      case GROWTH -> new Growth();
      case ONELAKE -> new RemotePipeline();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
