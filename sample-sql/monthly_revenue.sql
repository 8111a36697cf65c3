SELECT date_trunc('month', order_date)::DATE AS month,
       region,
       count(*) AS orders,
       count(*) FILTER (amount >= $large_order) AS large_orders,
       sum(amount) AS revenue
FROM sales
GROUP BY ALL
ORDER BY month, region;
