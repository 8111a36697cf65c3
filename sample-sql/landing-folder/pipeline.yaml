# Files arrive in a folder, and each is loaded once. Add one to landing/ and run this again.
workspace: ./lake
lakehouse: deliveries
tasks:
  - sql: parcels
    query: SELECT * EXCLUDE (filename), parse_filename(filename) AS file FROM read_csv($new_files, filename = true)
    new_files: landing/*.csv
    mode: append
  - sql: depot_weights
    query: SELECT depot, sum(grams) AS grams FROM parcels GROUP BY depot
    mode: overwrite
