-- One row for each item of each event. Stating the columns keeps their types from being guessed.
SELECT id AS event_id, "time" AS happened_at,
  upper(trim(visitor.country)) AS country,
  unnest(items, recursive := true)
FROM read_json('$events_url', columns = {
  id: 'BIGINT',
  "time": 'TIMESTAMPTZ',
  visitor: 'STRUCT(country VARCHAR)',
  items: 'STRUCT(sku VARCHAR, quantity INTEGER)[]'
});
