-- The window is seven calendar days. Days without sales do not count towards the average.
SELECT region, day, sum(amount) AS amount,
  avg(sum(amount)) OVER (
    PARTITION BY region ORDER BY day RANGE INTERVAL 6 DAYS PRECEDING
  )::DECIMAL(12, 2) AS average_7d
FROM daily_sales
GROUP BY region, day
ORDER BY region, day;
