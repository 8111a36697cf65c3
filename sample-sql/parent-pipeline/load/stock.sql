SELECT trim(depot) AS depot, trim(product) AS product, on_hand
FROM read_csv('data/stock.csv', header = true, types = {on_hand: 'INTEGER'})
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows
