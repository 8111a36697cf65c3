# Loads a paged JSON API. To stand in for one, serve this folder's data:
#   python3 -m http.server 8000 --bind 127.0.0.1 --directory data
workspace: ./lake
lakehouse: support
params: {api: "http://127.0.0.1:8000"}
tasks:
  - rest: tickets
    url: $api/tickets-1.json
    # headers: {Authorization: "Bearer ${env:API_TOKEN}"}
    records: data
    paging: {next_url: links.next}
    columns: {opened: DATE}
    mode: merge
    key: [id]
    checks:
      - not_null: [id, opened]
