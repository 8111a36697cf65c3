SELECT happened_at::DATE AS day, country, count(DISTINCT event_id) AS events, sum(quantity) AS items
FROM event_items
GROUP BY ALL;
