# The launcher runs this after a build, so that the JVM can archive the classes that runs load.
lakehouse: warm_up
tasks:
  - {sql: numbers, mode: overwrite}
  - {sql: numbers, mode: append}
  - {sql: totals, mode: merge, key: [n]}
  - {sql: totals, mode: merge, key: [n]}
  - {sql: numbers, mode: overwrite}
  - java: query
