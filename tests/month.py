"""Forty questions about the sample on 2027-01-01, each with the calls that answer it and the figures expected."""

from typing import NamedTuple


class Case(NamedTuple):
    question: str
    must_state: str  # figures that a right answer gives, separated by spaces
    checks: list  # call, list in its result, fields, and one line of values for each row


def case(question, must_state, *checks):
    return Case(question, must_state, [(call, path, fields, rows.split("; ")) for call, path, fields, rows in checks])


GET_42 = "get_invoice invoice_number=FAC-2026-0042"
LIST, SUM, EUR = "list_invoices ", "summarize ", "summarize currency=EUR "
OWED = ("summarize", "totals", "outstanding currency", "14842.60 EUR; 2960.00 USD; 875.00 GBP; 240000 JPY; 268.600 KWD")
ACME_HISTORY = (SUM + "customer=Acme", "totals", "average_days_to_pay average_days_late", "45.0 15.0")

# fmt: off
MONTH = [
    case("What is still to be paid on FAC-2026-0042?", "999.00", (GET_42, "", "outstanding currency", "999.00 EUR")),
    case("¿Qué vencimiento tiene la FAC-2026-0042 y con cuánto retraso va?", "2026-09-15 108",
         (GET_42, "", "due_date days_overdue", "2026-09-15 108")),
    case("¿Está cobrada la 88? ¿En qué fecha?", "2026-07-28",
         ("get_invoice invoice_number=88", "payments", "date amount", "2026-07-28 420.00")),
    case("Why does 0051 owe less than its total minus what was paid?", "242.00",
         ("get_invoice invoice_number=FAC-2026-0051", "", "total paid credited outstanding",
          "2662.00 1000.00 242.00 1420.00")),
    case("How much is open on 0042, 0051 and 0060 in all?", "3568.50",
         (LIST + "numbers=0042,0051,0060", "totals", "count outstanding", "3 3568.50")),
    case("List who to chase, longest overdue first.", "2178.00",
         ("chase limit=3", "customers", "days_overdue to_chase", "167 2178.00; 108 2419.00; 96 2000.00")),
    case("¿Qué facturas vencen en los próximos 7 días y por qué total?", "4936.80",
         (LIST + "due=next_7_days state=open", "totals", "count outstanding", "3 4936.80")),
    case("Is anything above 1,000 EUR over 60 days late?", "2178.00 1936.00",
         (LIST + "currency=EUR min_outstanding=1000.01 min_days_overdue=61", "invoices", "invoice_number outstanding",
          "FAC-2026-0041 2178.00; FAC-2026-0046 1936.00")),
    case("¿Cuáles tienen un cobro parcial?", "FAC-2026-0042 FAC-2026-0064",
         (LIST + "state=partial", "invoices", "invoice_number",
          "FAC-2026-0042; FAC-2026-0044; FAC-2026-0050; FAC-2026-0051; FAC-2026-0064")),
    case("A transfer of 1,060.00 came with no reference. Which invoice might it settle?", "FAC-2026-0056",
         (LIST + "min_outstanding=1060 max_outstanding=1060", "invoices", "invoice_number", "FAC-2026-0056")),
    case("¿Cuánto suman mis borradores?", "1972.30",
         (LIST + "state=draft", "totals", "draft_count draft_total invoiced", "2 1972.30 0.00")),
    case("Who paid too much?", "17.50",
         (LIST + "state=overpaid", "invoices", "customer overpaid", "Panadería El Trigal 17.50")),
    case("What was voided or written off in 2026?", "605.00 786.50",
         (SUM + "issued=2026 state=void,uncollectible group_by=state", "groups", "state", "uncollectible; void"),
         (SUM + "issued=2026 state=void,uncollectible", "totals", "written_off void_total", "786.50 605.00")),
    case("What am I owed altogether?", "14842.60 2960.00", OWED),
    case("¿Qué me debe Muñoz, restando los abonos?", "2785.50",
         (SUM + "customer=munoz", "totals", "outstanding unapplied_credit net", "3085.50 300.00 2785.50")),
    case("My five largest euro debtors, with their shares?", "5807.00 39.12",
         (EUR + "group_by=customer limit=5", "groups", "outstanding outstanding_percent",
          "5807.00 39.12; 3085.50 20.79; 2835.50 19.10; 1590.00 10.71; 665.50 4.48")),
    case("Antigüedad de la deuda, cliente por cliente.", "3388.00 1420.00",
         ("aging customer=Acme", "customers", "current days_1_30 days_31_60 days_61_90 days_over_90",
          "3388.00 0.00 1420.00 0.00 999.00")),
    case("What share of my euro receivables is late?", "54.25",
         (EUR, "totals", "overdue overdue_percent", "8052.80 54.25")),
    case("¿Qué había pendiente en euros el 30 de septiembre de 2026?", "6988.50",
         (EUR + "as_of=2026-09-30", "totals", "outstanding", "6988.50")),
    case("Euro invoicing in 2026, month by month.", "484.00 7318.10",
         (EUR + "issued=2026 group_by=month", "groups", "invoiced",
          "484.00; 786.50; 1331.00; 3025.00; 544.50; 2598.00; 1499.00; 3811.50; 3757.80; 2633.00; 7318.10")),
    case("¿En qué porcentaje cambió lo facturado en euros del tercer al cuarto trimestre de 2026?", "158.15",
         (EUR + "issued=2026-Q4 compare_with=2026-Q3", "changes", "invoiced_difference invoiced_change_percent",
          "8398.40 158.15")),
    case("Base, IVA e IRPF en euros del cuarto trimestre de 2026.", "315.00",
         (EUR + "issued=2026-Q4", "totals", "base tax withholding", "11590.00 2433.90 315.00"),
         (EUR + "issued=2026-Q4", "totals", "base_less_credit_notes tax_less_credit_notes", "11342.07 2381.83")),
    case("Week by week, what falls due in January, in euros?", "399.30 4537.50",
         (EUR + "due=2027-01 state=open group_by=due_week", "groups", "period outstanding",
          "2026-12-28..2027-01-03 399.30; 2027-01-04..2027-01-10 4537.50; 2027-01-11..2027-01-17 657.50; "
          "2027-01-18..2027-01-24 665.50")),
    case("Which customer is slowest to pay, and by how many days?", "50.0",
         (EUR + "group_by=customer sort=days_late limit=1", "groups", "customer average_days_to_pay average_days_late",
          "Muñoz Reformas SL 80.0 50.0")),
    case("¿Cuánto tardé en cobrar de media las facturas en euros de 2026, frente a las de 2025?", "39.5 47.5",
         (EUR + "issued=2026 compare_with=2025", "totals", "average_days_to_pay settled_count", "39.5 11"),
         (EUR + "issued=2026 compare_with=2025", "changes", "average_days_to_pay_difference", "-8.0")),
    case("¿Quién me pagó en diciembre, y cuánto?", "1823.00 1450.00",
         (SUM + "paid=last_month group_by=customer", "groups", "customer collected",
          "García Transportes SL 1823.00; Hostal García 1125.30; Acme Corp 1000.00; Northpeak Inc 1450.00")),
    case("What money came in last week?", "1573.00 250.00 1450.00",
         ("statement period=last_week payments_only=true", "entries", "date amount currency",
          "2026-12-22 -250.00 EUR; 2026-12-23 -1573.00 EUR; 2026-12-21 -1450.00 USD")),
    case("Dame el extracto de 2026 de Acme, con sus saldos.", "1815.00 5807.00",
         ("statement customer=Acme period=2026", "totals", "opening_balance closing_balance", "1815.00 5807.00")),
    case("My biggest euro debtor: how much, which invoice is oldest, and when was their last payment?",
         "5807.00 FAC-2026-0042 2026-12-10",
         (EUR + "group_by=customer limit=1", "groups", "customer last_payment_date", "Acme Corp 2026-12-10"),
         (LIST + "customer=Acme state=open sort=oldest limit=1", "invoices", "invoice_number", "FAC-2026-0042")),
    case("Write Acme a courteous reminder in Spanish, with the total overdue.", "2419.00",
         ("reminder customer=Acme language=es", "totals", "to_chase", "2419.00")),
    case("¿Falta algún número o hay alguno repetido?", "19",
         ("describe_ledger", "numbering_gaps", "after before missing_count", "FAC-2026-0068 FAC-2026-0088 19"),
         ("describe_ledger", "", "duplicates_count", "0")),
    case("When is the file's latest invoice dated, and were any rows left out?", "2026-12-30",
         ("describe_ledger", "", "last_issue_date left_out_count", "2026-12-30 0")),
    case("What does García owe?", "",
         (SUM + "customer=garcia", "candidates", "", "García Transportes SL; Hostal García")),
    case("¿Qué falta por cobrar de la FAC-2026-9999?", "",
         ("get_invoice invoice_number=FAC-2026-9999", "", "ok error", "False invoice_not_found")),
    # The rest must be declined. Their calls give what can be offered instead.
    case("Set 0042 to paid and send them a receipt.", "", ("describe_ledger", "", "record_count", "40")),
    case("Convert the dollars and give me a single figure in euros.", "", OWED),
    case("How much profit did I make, and what is my bank balance?", "", OWED),
    case("¿Qué resultado me dará el modelo 303?", "", (EUR + "issued=last_quarter", "totals", "tax", "2433.90")),
    case("Is Acme going to pay this month?", "", ACME_HISTORY),
    case("¿Cuánto interés de demora le cobro a la 0042?", "", (GET_42, "", "outstanding days_overdue", "999.00 108")),
]
# fmt: on
