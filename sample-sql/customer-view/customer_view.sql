WITH tickets AS (
  SELECT
    customer_id,
    -- A status in another spelling is an error, or its ticket would silently count as closed.
    CASE lower(trim(status))
      WHEN 'open' THEN true
      WHEN 'closed' THEN false
      ELSE error('status should be open or closed, but is ' || coalesce(status, 'empty'))
    END AS is_open
  FROM read_csv('tickets.csv', header = true)
  WHERE customer_id IS NOT NULL OR status IS NOT NULL
)
SELECT
  c.id,
  c.name,
  (SELECT sum(amount) FROM orders WHERE customer_id = c.id) AS revenue,
  (SELECT count(*) FROM tickets WHERE customer_id = c.id AND is_open) AS open_tickets
FROM customers c
