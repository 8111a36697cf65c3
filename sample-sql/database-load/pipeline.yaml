# Each run loads the orders that are newer than the latest one loaded. If an order with a lower id
# has reached the database late, the two counts differ, and the run reads every order again.
workspace: ./lake
lakehouse: shop
params: {until: 2024-12-31}
tasks:
  - jdbc: orders
    # An in-memory database, so that this runs with no server. For a real one, drop the WITH and use:
    #   url: jdbc:postgresql://localhost/shop
    #   user: loader
    #   password: ${env:SHOP_PASSWORD}
    url: "jdbc:duckdb:"
    query: |
      WITH orders(id, placed, amount) AS (VALUES
        (1, DATE '2024-01-01', 349.00), (2, DATE '2024-01-02', 129.90), (3, DATE '2024-01-03', 57.00))
      SELECT * FROM orders
      WHERE placed <= $until AND (id > $last OR (SELECT count(*) FROM orders WHERE id <= $last) <> $loaded)
    params_from:
      last: |
        CREATE VIEW IF NOT EXISTS orders(id) AS SELECT 0 LIMIT 0;  -- stands in on the first run
        SELECT coalesce(max(id), 0) FROM orders
      loaded: SELECT count(*) FROM orders
    mode: merge
    key: [id]
