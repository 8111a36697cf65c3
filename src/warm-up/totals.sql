SELECT n, count(*) AS times FROM numbers WHERE n > 0 GROUP BY n;
