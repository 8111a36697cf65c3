-- A bare cast would round 1.234, which may mean 1234.
CREATE MACRO whole(cell) AS
  if(trim(cell) NOT SIMILAR TO '-?\d+(\.00?)?', error(cell || ' is not a whole number like 1200'), cell)::INTEGER;

SELECT whole(account_id) AS account_id, whole(days_idle) AS days_idle, whole(open_tickets) AS open_tickets
FROM read_csv('data/accounts.csv', header = true,
              types = {account_id: 'VARCHAR', days_idle: 'VARCHAR', open_tickets: 'VARCHAR'})
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows
