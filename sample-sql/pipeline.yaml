# A shop's order export becomes a sales table and a monthly report.
# Running it again adds only the orders that are new.
workspace: ./lake
lakehouse: retail
params:
  start_date: 2024-02-01
tasks:
  - java: load_data
    args: [data/orders.csv, landing/orders.csv]
  - sql: orders
    mode: overwrite
  - sql: sales__initial
    mode: ignore
  - sql: sales__incremental
    mode: append
  - sql: monthly_revenue
    mode: overwrite
    params:
      large_order: 200
