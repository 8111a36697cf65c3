-- Five days of made-up hourly readings.
SELECT DATE '2024-03-01' + (n // 24)::INTEGER AS day, n % 24 AS hour, 10 + n // 24 + n % 24 AS celsius
FROM range(5 * 24) AS hours(n);
