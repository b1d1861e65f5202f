create table t (
    id serial primary key, n numeric, f float8, doc jsonb, took interval, at timestamptz,
    plain timestamp, day date, clock time, data bytea, key uuid, list int[], host inet, span int4range,
    yes bool, note text
);
-- The rows in postgres-rows.json come from this.
insert into t values (
    1, 1.50, 0.1, '{"b": [1.10, null], "a": {"é": 1}}', '1 month 2 hours', '2024-05-01 10:00:00.5+02',
    '2024-05-01', '2024-05-01', '10:00', '\xcafe', '00000000-0000-4000-8000-000000000001', '{1,2}',
    '127.0.0.1', '[1,3)', true, '\ "é"'
);
