# Readings are archived as Parquet, one folder a day. A view over the archive then reads only the days asked for.
workspace: ./lake
lakehouse: sensors
params:
  first_day: 2024-03-03
  last_day: 2024-03-04
tasks:
  - export: readings
    destination: Files/archive/readings
    partition_by: [day]
  - sql: daily_peaks
    mode: overwrite
