# One query joins a lakehouse table, a database and a file.
workspace: ./lake
lakehouse: shop
tasks:
  - sql: orders
    mode: overwrite
  - jdbc: customers
    temp: true
    url: "jdbc:duckdb:"  # in memory, so that this runs with no server
    query: SELECT * FROM (VALUES (1, 'Harbour Cafe'), (2, 'Hill Bakery')) customers(id, name)
  - sql: customer_view
    mode: overwrite
