CREATE TABLE IF NOT EXISTS example_sales (day date, region varchar(20), amount integer);

-- Replacing the day makes a second try harmless.
DELETE FROM example_sales WHERE day = '{{ ds }}';
INSERT INTO example_sales VALUES ('{{ ds }}', 'asia', 120), ('{{ ds }}', 'asia', 80), ('{{ ds }}', 'europe', 150);
