# Count, invoiced, paid, outstanding and overdue for each currency and customer.
[.[] | select(.status != "draft" and .status != "void")]
| group_by(.currency + " " + .customer)
| map(
    (map(.total_cents) | add) as $invoiced
    | (map(.paid_cents) | add) as $paid
    | (map(select(.due_date < "2027-01-01") | .total_cents - .paid_cents) | add // 0) as $overdue
    | {key: (.[0].currency + " " + .[0].customer), value: [length, $invoiced, $paid, $invoiced - $paid, $overdue]}
  )
| from_entries
