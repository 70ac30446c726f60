-- Queries that group or shuffle the visits of tables.sql by many keys.

-- name: visitors
SELECT count(*), sum(n), max(spent) FROM (SELECT visitor, count(*) n, sum(amount) spent FROM visits GROUP BY 1);

-- name: pages
SELECT count(*), max(n) FROM (SELECT url, device, count(*) n FROM visits GROUP BY 1, 2);

-- name: distinct
SELECT count(DISTINCT product_id, country) FROM visits;

-- name: events
SELECT count(*), max(ms) FROM (SELECT ts, visitor, max(load_ms) ms FROM visits GROUP BY 1, 2);

-- name: repartition
SELECT max(length(url) + load_ms), max(ts) FROM (SELECT /*+ REPARTITION(8, visitor) */ * FROM visits);
