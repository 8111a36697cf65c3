-- One script a line, whose last statement follows the last semicolon and space.
-- A line with @ is run once for each awkward name. A line that starts with ! must fail.

SELECT @.k, @.id FROM s @ WHERE @.id > 1
SELECT @.k FROM gold.@ JOIN s USING (id)
SELECT 'é😀' AS "ü", test.gold.@.id FROM test.gold.@ WHERE test.gold.@.k = 'a'
SELECT id AS @, n FROM @: test . "dbo" . s ORDER BY @
SELECT @.k.x FROM (SELECT {'x': id} AS k FROM s) AS @
WITH @(a) AS (SELECT id FROM s) SELECT a FROM @ WHERE a IN (SELECT id FROM gold.@)
WITH RECURSIVE @(a) AS (SELECT min(id) FROM s UNION ALL SELECT a + 1 FROM @ WHERE a < 3) FROM @
SELECT a FROM (SELECT k FROM s) @(a), 'in.csv' f WHERE f.id = 8
CREATE MACRO @(j) AS j || '!'; SELECT @('x.csv') AS a, @(k) AS b FROM s
CREATE MACRO @(p) AS TABLE SELECT p AS p, id FROM s; FROM @('a.json')
CREATE TEMP VIEW @ AS FROM gold.@; SELECT @.id FROM @, temp.main.@ AS y WHERE y.id = 2
CREATE TEMP TABLE @ AS FROM s; UPDATE @ SET n = g.n + 1 FROM gold.@ g WHERE g.id = @.id; FROM @
SET VARIABLE @ = (SELECT max(id) FROM gold.@); SELECT count(*) AS c FROM s @ WHERE @.k <> 'in.txt'

-- Names
SELECT dbo.s.id, s.k FROM dbo.s
SELECT s.id FROM test.dbo.s
SELECT dbo.s.id FROM test.dbo.s
SELECT test.dbo.s.id FROM s
SELECT test.dbo.s.id FROM dbo.s
SELECT dbo.s.id AS a, gold.s.id AS b FROM dbo.s, gold.s
SELECT test.dbo.s.id AS a, test.gold.s.id AS b FROM test.dbo.s, test.gold.s
SELECT dbo.s.id AS a, gold.s.id AS b FROM test.dbo.s, test.gold.s
SELECT test.dbo.s FROM (SELECT {'dbo': {'s': 5}} AS test)
SELECT test.dbo.s FROM (SELECT {'s': 5} AS dbo) test
SELECT ID, "K" FROM TEST."DBO".S
SELECT id FROM"test".dbo."s"x
FROM test /* a.b */ . gold /* 'x.csv' */ . s
FROM (test.dbo.s a JOIN test.gold.s b ON a.id < b.id) SELECT a.id
SELECT k FROM s, LATERAL (SELECT max(id) AS m FROM test.gold.s g WHERE g.id > s.id)
SELECT id FROM s WHERE id IN (FROM test.gold.plain SELECT id) AND EXISTS (FROM gold.s)
SELECT id FROM s EXCEPT SELECT id FROM test.gold.plain
WITH s AS (SELECT id + 1 AS id FROM s) SELECT s.id, d.k FROM s JOIN dbo.s d USING (id)
FROM (WITH s AS (SELECT 1 AS one) FROM s), s
WITH "in.txt" AS (SELECT 1 AS a), "x.csv" AS (SELECT 2 AS b) FROM "in.txt", "x.csv"
TABLE test.gold.s
SELECT column_name, column_type FROM (DESCRIBE test.gold.s)
SELECT column_name, min FROM (SUMMARIZE test.gold.s)
FROM query('SELECT id FROM gold.s'), query_table('s') SELECT k
FROM query_table('gold' || '.s')
FROM query('FROM test.gold.s')
FROM query_table('test.gold.s')
SELECT 'FROM test.dbo.s AT (VERSION => 1)' AS a, $$SHOW TABLES$$ AS b, E'read_csv(\'x\')' AS c
SELECT id AS show, k AS tables FROM s
SELECT s.show tables FROM (SELECT 1 AS show) s
SELECT k, sum(n) AS total, count(*) FILTER (n IS NULL) AS missing FROM s GROUP BY ALL
SELECT * EXCLUDE (n) REPLACE (upper(k) AS k) FROM s QUALIFY row_number() OVER (PARTITION BY k ORDER BY id) = 1
SELECT id FROM s WHERE id = 4 OR n IS NULL
SELECT a.id, b.id AS other FROM s a ASOF JOIN test.gold.plain b ON a.id >= b.id
SELECT id FROM s ANTI JOIN test.gold.plain USING (id)
!FROM nowhere
!FROM gold.nowhere
!FROM test.gold.nowhere
!SELECT nothing FROM s
!SELECT temp.nothing FROM s temp
!FROM s WHERE

-- PIVOT
PIVOT s ON k IN ('a', 'b') USING sum(n) GROUP BY id
PIVOT test.dbo.s ON k USING sum(n) GROUP BY id
PIVOT (SELECT temp.k, temp.n FROM s temp) ON k USING sum(n)
PIVOT 'in.csv' ON k USING sum(id)
UNPIVOT test.gold.s ON id, n
FROM test.dbo.s PIVOT (sum(n) FOR k IN ('a', 'c'))

-- Files
FROM 'in.csv'
FROM f: 'in.csv' SELECT f.k
FROM ('in.csv' a JOIN 'in.csv' b USING (id)) SELECT id
SELECT 'ééé' AS "😀", k FROM s SEMI JOIN read_csv(['in.csv']) f ON f.id > s.id
SELECT column_name FROM (DESCRIBE 'in.csv')
SELECT trim('a' FROM 'a.csv') AS a, k IS DISTINCT FROM 'b.csv' AS b FROM s
SELECT k FROM s ORDER BY id DESC, 'a.csv' || k
SELECT k GLOB ('a*') AS matches FROM s
FROM query('FROM read_csv(''in.csv'')')
CREATE MACRO m(p) AS TABLE FROM read_csv(p); FROM m(['in.csv'])
SET VARIABLE f = 'in.csv'; FROM read_csv(getvariable('f'))
CREATE MACRO read_text(p) AS TABLE SELECT p AS p; FROM read_text('a.txt')
CREATE MACRO read_csv_in(p) AS TABLE FROM read_csv(p); FROM read_csv_in('in.csv')
CREATE TEMP TABLE x (id INT, k TEXT); COPY x FROM 'in.csv'; FROM x
CREATE VIEW v AS FROM 'in.csv'; FROM v

-- Macros
CREATE MACRO m(a) AS a, (a, b) AS a + b; SELECT m(id) AS one, m(id, n) AS two FROM s
CREATE MACRO m(a) AS (SELECT temp.k FROM s temp WHERE id = a), (a, b) AS (SELECT a + b + id FROM test.gold.s); SELECT m(1) AS a, m(1, 2) AS b
CREATE MACRO m() AS TABLE (FROM test.gold.s), (a) AS TABLE (FROM s WHERE id = a); FROM m() UNION ALL FROM m(1)
CREATE MACRO m(a, b := 2) AS a * b; SELECT id.m() AS a, m(id, b := 3) AS b FROM s
CREATE MACRO m(t) AS TABLE FROM query_table(t); FROM m('gold.s')
CREATE MACRO m(a) AS a + 1; CREATE MACRO n(a) AS m(a) * 2; CREATE OR REPLACE MACRO m(a) AS a + 2; SELECT n(1) AS a
CREATE MACRO today() AS 5; SELECT today() AS a, now() IS NULL AS b
CREATE MACRO m(a) AS 1; DROP MACRO m; CREATE MACRO m(a) AS 2; SELECT m(0) AS a
CREATE MACRO m(a) AS 1; CREATE MACRO IF NOT EXISTS m(a) AS 2; SELECT m(0) AS a
CREATE MACRO m(a) AS 1; CREATE MACRO m(a) AS TABLE SELECT 2 AS b; DROP MACRO m; FROM m(0)
CREATE MACRO s(a) AS a; SELECT s(id) AS a FROM s
CREATE MACRO m(a) AS a + 1; CREATE MACRO m(a) AS TABLE SELECT a AS b; SELECT m(b) AS c FROM m(1)
CREATE MACRO m(a) AS a + 1; CREATE TEMP TABLE x (a INT, b INT DEFAULT m(1)); INSERT INTO x (a) VALUES (1); FROM x
CREATE MACRO m(a) AS a + 1; FROM query('SELECT m(1) AS a')
CREATE MACRO m(a) AS a + 1; FROM query('SELECT m' || '(1) AS a')
!CREATE MACRO m(a) AS 1; CREATE MACRO m(a) AS 2; SELECT 1
!CREATE MACRO m(a) AS 1; DROP MACRO m; SELECT m(1)

-- Views, temporary tables, variables and types
CREATE VIEW v (a) AS SELECT id FROM s; CREATE VIEW w AS FROM v WHERE a > 2; FROM w
CREATE VIEW v AS SELECT 1 AS a; CREATE VIEW w AS FROM v; CREATE OR REPLACE VIEW v AS SELECT 2 AS a; FROM w
CREATE VIEW v AS SELECT 1 AS a; CREATE VIEW IF NOT EXISTS v AS SELECT 2 AS a; FROM v
CREATE RECURSIVE VIEW v (a) AS SELECT 1 UNION ALL SELECT a + 1 FROM v WHERE a < 3; FROM v
CREATE TEMP TABLE s AS SELECT id * 2 AS id FROM s; SELECT s.id, d.k FROM s JOIN test.dbo.s d USING (id)
CREATE MACRO m() AS TABLE FROM gold.s; CREATE TEMP TABLE x AS FROM gold.plain UNION ALL FROM m(); FROM x
CREATE SCHEMA q; DROP SCHEMA q; CREATE SCHEMA q; SELECT 1 AS a
CREATE TEMP TABLE x AS FROM s; SELECT temp.x.id FROM temp.x
CREATE TEMP TABLE x AS FROM s; DELETE FROM x USING test.gold.plain p WHERE p.id = x.id; FROM x
CREATE TEMP TABLE x AS FROM s; INSERT INTO x BY NAME SELECT temp.k FROM test.gold.s temp; FROM x
CREATE TEMP TABLE x AS FROM s; WITH read_csv_rows(a) AS (SELECT 9) INSERT INTO x (id) FROM read_csv_rows; FROM x
CREATE TEMP TABLE x AS FROM s; MERGE INTO x USING test.gold.plain temp ON x.id = temp.id WHEN MATCHED THEN UPDATE SET k = temp.k || '!'; FROM x
CREATE TEMP TABLE x (id INT PRIMARY KEY, k TEXT); INSERT INTO x VALUES (1, 'z'); INSERT OR REPLACE INTO x SELECT id, k FROM s; FROM x
CREATE TEMP TABLE x AS FROM s; ALTER TABLE x RENAME TO y; ALTER TABLE y RENAME k TO j; INSERT INTO y (j) VALUES ('q'); FROM y
CREATE TEMP TABLE x AS FROM s; TRUNCATE x; INSERT INTO x (((FROM gold.s))); FROM x
CREATE TEMP TABLE x AS FROM test.gold.s WITH NO DATA; SELECT count(*) AS c FROM x
CREATE TEMP TABLE x AS PIVOT test.dbo.s ON k USING sum(n) GROUP BY id; FROM x
EXPLAIN CREATE TEMP TABLE x AS SELECT 1; CREATE TEMP TABLE x AS SELECT 2 AS a; FROM x
SET VARIABLE v = 2; SET VARIABLE V = getvariable('v') + 1; SELECT id FROM s WHERE id > getvariable('v')
SET VARIABLE v = 2; RESET VARIABLE v; SELECT getvariable('v') IS NULL AS gone
SET VARIABLE v = (SELECT list(id) FROM test.gold.plain); SELECT id FROM s WHERE id IN getvariable('v')
CREATE TYPE e AS ENUM (SELECT k FROM test.dbo.s); SELECT 'b'::e::VARCHAR AS a
CREATE TYPE e AS ENUM ('a'); DROP TYPE e; CREATE TYPE e AS ENUM ('b'); SELECT 'b'::e::VARCHAR AS a
CREATE TEMP SEQUENCE q START 5; SELECT nextval('q') AS a
!CREATE VIEW v AS SELECT 1; CREATE VIEW v AS SELECT 2; SELECT 1
!CREATE VIEW v AS SELECT 1; DROP VIEW v; FROM v
!CREATE TEMP TABLE x AS SELECT 1; DROP TABLE x; FROM x
