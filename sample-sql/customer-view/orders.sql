FROM (VALUES (1, 1, 349.00), (2, 1, 129.90), (3, 2, 57.00)) orders(id, customer_id, amount)
