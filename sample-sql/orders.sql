-- The latest export, typed. Dates must be year first. A cast would round 1.234, so numbers are checked first.
SELECT order_id AS order_id, order_date AS order_date, trim(csv.region) AS region, trim(csv.product) AS product,
       if(trim(quantity) NOT SIMILAR TO '-?\d+(\.00?)?',
          error('quantity is ' || quantity || ', not a whole number like 1200'), quantity)::INTEGER AS quantity,
       if(trim(unit_price) NOT SIMILAR TO '-?\d+(\.\d\d?)?',
          error('unit_price is ' || unit_price || ', not a price like 1200.50'), unit_price)::DECIMAL(10, 2) AS unit_price,
       lower(trim(csv.status)) AS status
FROM read_csv('$files_url/landing/orders.csv', header = true, dateformat = '%Y-%m-%d',
              types = {order_id: 'BIGINT', order_date: 'DATE', quantity: 'VARCHAR', unit_price: 'VARCHAR'}) AS csv
WHERE concat(*COLUMNS(*)) <> '';  -- spreadsheets leave empty rows
