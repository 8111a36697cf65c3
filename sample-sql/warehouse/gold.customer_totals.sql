SELECT c.id, c.name, sum(o.amount) AS revenue
FROM silver.customers c JOIN silver.orders o ON o.customer_id = c.id
GROUP BY ALL
