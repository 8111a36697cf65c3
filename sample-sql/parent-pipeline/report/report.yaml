params: {reorder_below: 5}  # the parent's value wins
tasks:
  - sql: reorder
    mode: overwrite
