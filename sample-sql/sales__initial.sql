-- The history, loaded once: with mode ignore this runs only while sales does not exist.
SELECT order_id, order_date, region, product, quantity, quantity * unit_price AS amount
FROM orders
WHERE status = 'paid' AND order_date < $start_date;
