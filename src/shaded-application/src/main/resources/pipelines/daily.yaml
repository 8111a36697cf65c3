workspace: ./lake
lakehouse: shop
tasks:
  - sql: staging/orders
    mode: overwrite
  - java: report
