-- Read as text and converted here, so that a date or amount in another spelling is an error, never a guess.
SELECT
  CASE WHEN regexp_full_match(trim(day), '\d{4}[-/]\d\d?[-/]\d\d?([ T]00:00(:00)?)?') THEN trim(day)::DATE
       ELSE error('day should be like 2024-03-01, but is ' || coalesce(day, 'empty')) END AS day,
  lower(nfc_normalize(trim(region))) AS region,
  CASE WHEN regexp_full_match(trim(amount), '-?\d+(\.\d\d?)?') THEN trim(amount)::DECIMAL(12, 2)
       ELSE error('amount should be like 1234.50, but is ' || coalesce(amount, 'empty')) END AS amount
FROM (SELECT day, region, amount FROM read_csv('$source', header = true, all_varchar = true))
WHERE trim(concat(day, region, amount)) <> '';
