tasks:
  - sql: stock
    mode: overwrite
    checks:
      - not_null: [product, on_hand]
