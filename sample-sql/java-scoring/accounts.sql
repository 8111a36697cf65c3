SELECT account_id, days_idle, open_tickets
FROM read_csv('data/accounts.csv', header = true,
              types = {account_id: 'BIGINT', days_idle: 'INTEGER', open_tickets: 'INTEGER'})
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows
