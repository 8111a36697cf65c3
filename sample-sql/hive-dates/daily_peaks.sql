-- A filter on day picks folders by name. Of the other days, DuckDB opens only the first file, to learn the columns.
CREATE VIEW archive AS
FROM read_parquet('$files_url/archive/readings/*/*.parquet', hive_partitioning = true, hive_types = {day: DATE});

SELECT day, max(celsius) AS peak, count(*) AS readings
FROM archive
WHERE day BETWEEN $first_day AND $last_day
GROUP BY day;
