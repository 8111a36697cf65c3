# A model written in Java scores the rows of a query, and the scores become a table.
workspace: ./lake
lakehouse: subscriptions
tasks:
  - sql: accounts
    mode: overwrite
  - java: score
