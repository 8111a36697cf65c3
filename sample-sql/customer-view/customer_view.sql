SELECT
  c.id,
  c.name,
  (SELECT sum(amount) FROM orders WHERE customer_id = c.id) AS revenue,
  (SELECT count(*) FROM read_csv('tickets.csv') WHERE customer_id = c.id AND lower(trim(status)) = 'open') AS open_tickets
FROM customers c
