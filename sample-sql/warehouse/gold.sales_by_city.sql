-- An order counts for the city in which its customer lived at the time.
SELECT h.city, count(*) AS orders, sum(o.amount) AS revenue
FROM silver.orders o
LEFT JOIN silver.customer_history h
  ON h.id = o.customer_id
  AND o.ordered_at >= h.valid_from
  AND (o.ordered_at < h.valid_to OR h.valid_to IS NULL)
GROUP BY ALL
