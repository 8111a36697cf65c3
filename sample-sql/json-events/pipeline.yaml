# Reads JSON events from a URL, flattens them, then aggregates. To serve this folder's data:
#   python3 -m http.server 8000 --bind 127.0.0.1 --directory data
workspace: ./lake
lakehouse: web
params: {events_url: "http://127.0.0.1:8000/events.json"}
tasks:
  - sql: event_items
    mode: overwrite
    checks:
      - not_null: [event_id, happened_at, country, sku, quantity]
      - sql: SELECT 'the file has no events' AS problem WHERE NOT EXISTS (FROM $result)
      - sql: SELECT event_id, country AS "country is not a two-letter code" FROM $result WHERE country NOT SIMILAR TO '[A-Z]{2}'
  - sql: daily_items
    mode: overwrite
