"""Count, invoiced, paid, outstanding and overdue for each currency and customer."""

import json
import sys

import pandas as pd

rows = pd.read_csv(sys.argv[1])
rows = rows[~rows.status.isin(["draft", "void"])]
total, paid = ((rows[name] * 100).round().astype("int64") for name in ("total", "paid"))
left = total - paid
parts = {"count": 1, "invoiced": total, "paid": paid, "left": left, "late": left * (rows.due_date < "2027-01-01")}
sums = pd.DataFrame(parts).groupby([rows.currency, rows.customer]).sum()
print(json.dumps({" ".join(key): row for key, row in zip(sums.index, sums.to_numpy().tolist(), strict=True)}))
