-- Paid orders that sales does not hold yet, so a second run appends nothing.
SELECT order_id, order_date, region, product, quantity, quantity * unit_price AS amount
FROM orders ANTI JOIN sales USING (order_id)
WHERE status = 'paid' AND order_date >= $start_date;
