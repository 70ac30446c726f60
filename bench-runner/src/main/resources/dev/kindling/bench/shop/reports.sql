-- Reports over tables.sql. Their rows are collected.

-- name: report_unique_visitors
SELECT country, count(DISTINCT visitor) AS visitors, count(*) AS events FROM visits GROUP BY country ORDER BY visitors DESC, country;

-- name: report_top_pages
SELECT url, count(*) AS n FROM visits GROUP BY url ORDER BY n DESC, url LIMIT 20;

-- name: report_top_phrases
SELECT lower(phrase) AS phrase, count(DISTINCT visitor) AS n, min(url) AS example FROM visits WHERE phrase <> ''
GROUP BY 1 ORDER BY n DESC, phrase LIMIT 20;

-- name: report_sections
SELECT split_part(url, '/', 4) AS section, regexp_extract(url, 'utm_source=([a-z]+)', 1) AS source, count(*) AS n, round(avg(load_ms), 2) AS ms
FROM visits GROUP BY 1, 2 ORDER BY 1, 2;

-- name: report_latency
SELECT device, percentile_approx(load_ms, 0.95) AS p95, round(stddev(load_ms), 3) AS spread, approx_count_distinct(visitor) AS visitors
FROM visits GROUP BY device ORDER BY device;

-- name: report_rollup
SELECT category, country, sum(amount) AS revenue, sum(amount) / count(*) AS basket FROM visits JOIN products USING (product_id)
WHERE action = 'buy' GROUP BY ROLLUP (category, country) ORDER BY 1, 2;

-- name: report_cohorts
SELECT date_format(joined, 'yyyy-MM') AS cohort, tier, count(DISTINCT visitor) AS active, sum(amount) AS revenue
FROM visits JOIN people USING (visitor) GROUP BY 1, 2 ORDER BY 1, 2;

-- name: report_best_in_category
SELECT * FROM (SELECT category, title, n, rank() OVER (PARTITION BY category ORDER BY n DESC) AS place
  FROM (SELECT category, title, count(*) AS n FROM visits JOIN products USING (product_id) GROUP BY 1, 2))
WHERE place <= 3 ORDER BY category, place, title;

-- name: report_never_bought
SELECT address.city, count(*) AS n FROM people p WHERE NOT EXISTS (SELECT 1 FROM visits v WHERE v.visitor = p.visitor AND action = 'buy')
GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;

-- name: report_slowest
SELECT * FROM visits WHERE url LIKE '%sale%' ORDER BY load_ms DESC, event_id LIMIT 50;
