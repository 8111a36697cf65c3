package io.tealrun.benchmarks;

/** The rows of the table, by the names that {@code --only} takes. */
enum Work {
  START,
  OVERWRITE,
  APPENDS,
  HISTORY,
  MERGE,
  QUERIES,
  SHOW,
  PARTITION,
  LARGE,
  GROWTH,
  ONELAKE;

  Comparison comparison() {
    return switch (this) {
      case START -> new FreshProcess();
      case OVERWRITE -> new OverwriteLineitem();
      case APPENDS -> new SmallAppends();
      case HISTORY -> new LongHistory();
      case MERGE -> new MergeLineitem();
      case QUERIES -> new TpchQueries();
      case SHOW -> new ShowLineitem();
      case PARTITION -> new OnePartition();
      case LARGE -> new TenTimesTheData();
      case GROWTH -> new Growth();
      case ONELAKE -> new RemotePipeline();
    };
  }
}
