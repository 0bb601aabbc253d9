"""The same sums in DuckDB, from the CSV or the JSON store."""

import sys

import duckdb

path = sys.argv[1]
rows = "SELECT currency, customer, status, due_date, total, paid FROM read_csv($path)"
if path.endswith(".json"):
    rows = """
        SELECT currency, customer, status, due_date, total_cents AS total, paid_cents AS paid FROM (
            SELECT unnest(map_values(json), recursive := true) FROM read_json($path, records = false,
                maximum_object_size = 536870912, columns = {json: 'MAP(VARCHAR, STRUCT(currency VARCHAR,
                customer VARCHAR, status VARCHAR, due_date DATE, total_cents BIGINT, paid_cents BIGINT))'}))"""
query = f"""
    SELECT currency, customer, count(*), sum(total), sum(paid), sum(total - paid),
        sum(total - paid) FILTER (due_date < DATE '2027-01-01')
    FROM ({rows}) WHERE status NOT IN ('draft', 'void') GROUP BY ALL"""
print(duckdb.execute(query, {"path": path}).fetchall())
