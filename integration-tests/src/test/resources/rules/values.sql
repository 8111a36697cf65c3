SELECT id, CAST(b AS TINYINT) b, CAST(i AS INT) i, CAST(l AS BIGINT) l, CAST(n AS DECIMAL(10, 3)) n, CAST(w AS DECIMAL(38, 18)) w,
  CAST(f AS FLOAT) f, CAST(x AS DOUBLE) x, s, CAST(d AS DATE) d, CAST(ts AS TIMESTAMP) ts, CAST(ts AS TIMESTAMP_NTZ) ntz, ok,
  IF(id < 8, named_struct('a', i, 'b c', named_struct('s', s)), NULL) st, array_repeat(id, id) arr, i AS `odd``name`
FROM VALUES
  (1, 0, 0, 0, '0', '0', '-0.0', '-0.0', '', '1970-01-01', '1969-12-31 23:59:59.999999', true),
  (2, -128, -7, -9007199254740993, '-2.5', '-0.123456789012345678', '0.1', '0.1', ' a\u00a0\t ', '0001-01-01', '1582-10-10 12:00:00', false),
  (3, 127, 7, 9007199254740993, '2.5', '12345678901234567890.123456789012345678', 'NaN', 'NaN', 'Straße é😀', '9999-12-30', '2024-03-31 01:30:00', true),
  (4, 1, 16777217, 5, '9999999.999', '1', 'Infinity', '-Infinity', '50%_\\x', '2021-01-03', '2024-10-27 00:30:00.123456', false),
  (5, -1, 1, -5, '-0.005', '0.5', '0.5', '-2.5', 'abc\n', '2024-02-29', '2024-12-31 23:30:00', true),
  (6, 3, -1, 2, '1.005', '-1', '16777216', '2.9999999999', "it's", '2020-12-31', '2020-12-31 00:00:00', false),
  (7, 2, 3, 3, '0.1', '3', '2.5', '1e-300', '\u3000\ufb00a\rc\u000b', '1582-10-10', '2099-07-01 22:30:00', true),
  (8, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (9, 5, 2, 1, '3', '2', '3', '3', 'abc', '2024-01-01', '2024-01-01 00:00:00', NULL)
  AS v(id, b, i, l, n, w, f, x, s, d, ts, ok)
