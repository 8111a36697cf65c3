SELECT product, sum(on_hand) AS on_hand
FROM stock
GROUP BY product
HAVING sum(on_hand) < $reorder_below;
