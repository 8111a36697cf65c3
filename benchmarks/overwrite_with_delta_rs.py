"""Overwrites a Delta table with a Parquet file for each line read, and answers with a line."""
import sys

import deltalake
import duckdb

source, table = sys.argv[1:]
for _ in sys.stdin:
    deltalake.write_deltalake(table, duckdb.read_parquet(source), mode="overwrite")
    print("done", flush=True)
