-- A dashboard's panels, over the cached tables sales and stores. {n} is a value from 1 to 300.

-- name: by_channel
SELECT channel, sum(amount) AS revenue, count(*) AS n FROM sales WHERE day >= date_add(DATE'2026-01-01', {n})
GROUP BY channel ORDER BY revenue DESC;

-- name: top_regions
SELECT region, sum(amount) AS revenue, count(DISTINCT day) AS days FROM sales JOIN stores USING (store_id) WHERE amount > {n}
GROUP BY region ORDER BY revenue DESC LIMIT 5;

-- name: running_total
SELECT day, sum(revenue) OVER (ORDER BY day) AS so_far
FROM (SELECT day, sum(amount) AS revenue FROM sales WHERE store_id < {n} GROUP BY day) ORDER BY day;
