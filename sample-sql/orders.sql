-- The latest export, typed. Dates must be year first.
SELECT order_id, order_date, trim(region) AS region, trim(product) AS product,
       quantity, unit_price, lower(trim(status)) AS status
FROM read_csv('$files_url/landing/orders.csv', header = true, dateformat = '%Y-%m-%d',
              types = {order_id: 'BIGINT', order_date: 'DATE', quantity: 'INTEGER',
                       unit_price: 'DECIMAL(10,2)'})
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows
