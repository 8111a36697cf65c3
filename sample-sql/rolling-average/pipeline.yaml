# Daily sales become a seven-day average, handed over as one CSV file for each region.
workspace: ./lake
lakehouse: retail
params:
  source: data/daily_sales.csv
tasks:
  - sql: daily_sales
    mode: overwrite
    checks:
      - min_rows: 1
      - not_null: [day, region, amount]
  - export: rolling_average
    destination: Files/exports/rolling_average
    format: csv
    partition_by: [region]
    checks:
      - unique: [region, day]
