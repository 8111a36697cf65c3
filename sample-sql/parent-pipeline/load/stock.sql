-- A bare cast would round 1.234, which may mean 1234.
CREATE MACRO whole(cell) AS
  if(trim(cell) NOT SIMILAR TO '-?\d+(\.00?)?', error(cell || ' is not a whole number like 1200'), cell)::INTEGER;

SELECT trim(csv.depot) AS depot, trim(csv.product) AS product, whole(on_hand) AS on_hand
FROM read_csv('data/stock.csv', header = true, types = {on_hand: 'VARCHAR'}) AS csv
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows
