-- A made-up web shop. A table is CSV with a header or JSON lines if its name ends so, and otherwise Parquet.
-- A number in braces is for 4 million visits, and changes in proportion to them.
-- Visitors and pages are skewed, as powers of a uniform number.

-- name: visits
SELECT id AS event_id, visitor, timestamp_seconds(1767225600 + id * 3 div 2) AS ts,
  concat('https://', element_at(array('shop', 'www', 'm', 'blog'), CAST(b % 4 + 1 AS INT)), '.example.org/',
    element_at(array('books', 'garden', 'tools', 'toys', 'café', 'music', 'sale'), CAST(page % 7 + 1 AS INT)), '/item-', page,
    if(b % 5 = 0, concat('?utm_source=', element_at(array('mail', 'ads', 'partner'), CAST(c % 3 + 1 AS INT))), '')) AS url,
  if(c % 6 = 0, concat(element_at(array('red ', 'Cheap ', 'größe ', 'best '), CAST(b % 4 + 1 AS INT)), 'thing ', page % 20011), '') AS phrase,
  element_at(array('US', 'DE', 'FR', 'JP', 'BR', 'IN', 'GB', 'PL'), CAST(visitor % 8 + 1 AS INT)) AS country,
  element_at(array('phone', 'desktop', 'tablet'), CAST(visitor % 3 + 1 AS INT)) AS device,
  if(c % 20 = 1, 'buy', if(c % 5 = 2, 'cart', 'view')) AS action, page % 50000 AS product_id, CAST(20 + c % 3000 AS INT) AS load_ms,
  if(c % 20 = 1, CAST((b % 30000) / 100 AS DECIMAL(12, 2)), NULL) AS amount
FROM (SELECT id, CAST(pow(pmod(xxhash64(id, 1), 1000000) / 1e6, 2) * 600000 AS BIGINT) AS visitor,
  CAST(pow(pmod(xxhash64(id, 2), 1000000) / 1e6, 3) * 400000 AS BIGINT) AS page,
  pmod(xxhash64(id, 3), 1000003) AS b, pmod(xxhash64(id, 4), 1000003) AS c FROM range(0, {4000000}, 1, 2));

-- name: products
SELECT id AS product_id, concat('Product ', id) AS title, concat('category ', id % 40) AS category, concat('brand ', id % 900) AS brand,
  CAST(1 + pmod(xxhash64(id), 20000) / 100 AS DECIMAL(10, 2)) AS price FROM range(0, 50000, 1, 1);

-- name: people
SELECT id AS visitor, concat(' User', id, '@Mail', id % 50, '.example ') AS email, date_add(DATE'2022-01-01', CAST(pmod(xxhash64(id), 1400) AS INT)) AS joined,
  element_at(array('free', 'plus', 'pro'), CAST(id % 3 + 1 AS INT)) AS tier,
  named_struct('city', concat('city ', id % 3000), 'zip', CAST(id % 90000 AS INT)) AS address,
  slice(array('new', concat('t', id % 30), concat('u', id % 7)), 1, CAST(id % 4 AS INT)) AS tags FROM range(0, {600000}, 1, 2);

-- name: orders_csv
SELECT id % {950000} AS order_id, pmod(xxhash64(id % {950000}), 600000) AS visitor, pmod(xxhash64(id % {950000}, 1), 50000) AS product_id,
  CAST(1 + id % 5 AS INT) AS quantity, date_format(timestamp_seconds(1767225600 + id * 6), 'yyyy-MM-dd HH:mm:ss') AS placed,
  element_at(array('paid', 'Paid ', 'PAID', 'refunded', 'open'), CAST(id % 5 + 1 AS INT)) AS status FROM range(0, {1000000}, 1, 2);

-- name: clicks_json
SELECT id, pmod(xxhash64(id), 600000) AS visitor, named_struct('os', element_at(array('android', 'ios', 'linux'), CAST(id % 3 + 1 AS INT)),
  'version', CAST(id % 17 AS INT)) AS client, array(id % 50000, id * 7 % 50000) AS shown FROM range(0, {500000}, 1, 2);

-- name: sales
SELECT date_add(DATE'2026-01-01', CAST(id % 365 AS INT)) AS day, CAST(pmod(xxhash64(id), 200) AS INT) AS store_id,
  element_at(array('web', 'app', 'till'), CAST(id % 3 + 1 AS INT)) AS channel,
  CAST(pmod(xxhash64(id, 1), 50000) / 100 AS DECIMAL(12, 2)) AS amount FROM range(0, 200000, 1, 2);

-- name: stores
SELECT CAST(id AS INT) AS store_id, concat('store ', id) AS name, concat('region ', id % 9) AS region FROM range(0, 200, 1, 1);
