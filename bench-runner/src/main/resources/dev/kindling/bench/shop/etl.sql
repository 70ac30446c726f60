-- Jobs over tables.sql. Their rows are written as Parquet.

-- name: etl_sessions
SELECT visitor, session, min(ts) AS began, count(*) AS events, sum(amount) AS spent
FROM (SELECT *, sum(fresh) OVER (PARTITION BY visitor ORDER BY ts) AS session
  FROM (SELECT visitor, ts, amount, if(unix_seconds(ts) - unix_seconds(lag(ts) OVER (PARTITION BY visitor ORDER BY ts)) <= 86400, 0, 1) AS fresh FROM visits))
GROUP BY visitor, session;

-- name: etl_clean_orders
SELECT order_id, to_timestamp(placed) AS placed, lower(trim(status)) AS status, category, quantity * price AS total, md5(lower(trim(email))) AS customer
FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY placed DESC) AS newest FROM orders_csv)
JOIN products USING (product_id) LEFT JOIN people USING (visitor) WHERE newest = 1;

-- name: etl_flatten_clicks
SELECT id, concat_ws('-', client.os, client.version) AS client, brand, price
FROM (SELECT id, client, explode(shown) AS product_id FROM clicks_json) JOIN products USING (product_id);

-- name: etl_enrich_visits
SELECT event_id, ts, substring_index(url, '?', 1) AS page, country, brand, amount FROM visits JOIN products USING (product_id);
