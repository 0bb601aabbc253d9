"""What the program writes of each result."""

import re
import string
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from invoice_cli import language, layout
from invoice_cli.answers.account import WRITERS, account
from invoice_cli.cli.arguments import parse_words
from invoice_cli.ledger.records import Invoice, Ledger, ReadingReport
from invoice_cli.tools import TOOLS, dispatch
from invoice_cli.tools.books import OpenBooks
from tests.answers import TODAY, sample
from tests.month import MONTH
from tests.test_ledger_properties import ledgers

CALLS = [
    *dict.fromkeys(words for case in MONTH for words, *_ in case.checks),
    *(
        f"summarize measure={m}"
        for m in "outstanding overdue net invoiced collected count base tax withholding dso".split()
    ),
    *(f"summarize group_by={by}" for by in "customer month quarter year state due_week tax_rate".split()),
    *(f"summarize customer=Acme measure={m}" for m in "average_invoice days_to_pay days_late written_off".split()),
    *(f"list_invoices state={state}" for state in "open not_due paid void credit_note disputed".split()),
    "summarize group_by=customer measure=dso rank=lowest",
    "summarize paid=2026 group_by=month sort=collected limit=1",
    "summarize issued=2026 compare_with=2025 measure=days_late group_by=customer",
    "summarize issued=..2026-03-05 due=2026-02.. min_total=1 max_total=9999 max_days_overdue=400",
    "list_invoices paid=2026-12-22 sort=newest",
    "calculate_outstanding total_cents=5 paid_cents=2",
    "statement limit=3",
    "aging",
    "chase",
    "reminder Acme",
    "late_interest Acme rate=8 fee=40",
    "late_interest Acme",
    *(f"forecast {words}" for words in ("", "until=next_month", "Acme until=today", "0060", "0041", "0088")),
    *(f"what_if {words}" for words in ("Acme amount=2000", "42 percent=50", "overdue_only=true", "42 amount=9999")),
    *(f"summarize {side} measure={m}" for m in ("on_time", "tax", "net") for side in ("customer=Acme;Studio;Gulf", "")),
    *(f"summarize measure={m} issued=last_60_days" for m in ("not_invoiced", "new_customers")),
    *(
        f"summarize issued=2026-Q4 compare_with=2026-Q3 group_by={by}"
        for by in ("customer", "month", "state", "tax_rate")
    ),
    "summarize paid=2026-Q4 compare_with=2026-Q3 group_by=month rank=lowest limit=2",
    "summarize measure=base issued=2026 group_by=customer limit=3",
    "what_if Muñoz write_off=true",
    "summarize measure=on_time issued=2026 compare_with=2025",
    "summarize compare_with=2026-Q3 measure=overdue",
    "summarize measure=count group_by=month rank=highest",
    *(f"list_invoices sort={order} limit=1" for order in ("oldest_due", "newest", "largest_total")),
]


def page_of(words, code="en", books=None):
    books = books or sample()
    name, *rest = words.split()
    return account([dispatch(books, name, parse_words(TOOLS[name], rest, books.ledger))], code, books.today)


def said(words, code="en", books=None):
    return " ".join(page_of(words, code, books).text().split())


def test_every_tool_has_an_account():
    assert WRITERS.keys() == {*TOOLS, "decline"}


@pytest.mark.parametrize("code", language.CODES)
def test_every_account_fits_80_columns_and_keeps_its_figures_whole(code):
    for words in CALLS:
        page = page_of(words, code)
        assert page.text() and max(map(layout.text_width, page.lines)) <= 80, words
        for figure in page.figures:
            # A letter may wrap inside a date, as any prose does.
            text = page.text().replace("\n", " ") if "reminder" in words and figure.field != "to_chase" else page.text()
            assert figure.text in text, (words, figure)


@settings(max_examples=40)
@given(ledgers(), st.sampled_from(language.CODES), st.booleans())
def test_any_books_can_be_accounted_for(invoices, code, knows_payment):
    for invoice in invoices if not knows_payment else invoices[:1]:
        invoice.paid_cents = invoice.payments = None
    books = OpenBooks(Ledger(invoices, ReadingReport("test")), TODAY, for_model=True)
    for words in [*CALLS, *(f"get_invoice {invoice.invoice_number}" for invoice in invoices)]:
        name, *rest = words.split()
        call = dispatch(books, name, parse_words(TOOLS[name], rest, books.ledger))
        assert call.result.get("error") != "tool_failed", (words, call.value.__cause__)
        assert max(map(layout.text_width, account([call], code, TODAY).lines)) <= 80


@pytest.mark.parametrize("code", language.CODES[1:])
def test_each_language_has_every_phrase_with_the_same_blanks(code):
    def blanks(code):
        files = Path(language.__file__).parent.glob(f"phrases/**/{code}.toml")
        tables = {name: table for file in files for name, table in tomllib.loads(file.read_text("utf-8")).items()}
        return {
            (section, name): {
                "customer" if blank in ("to", "from", "for") else blank  # each language has its own preposition
                for _, blank, *_ in string.Formatter().parse("".join(phrase))
                if blank
            }
            for section, table in tables.items()
            if isinstance(table, dict)
            for name, phrase in table.items()
        }

    assert blanks(code) == blanks("en")


@pytest.mark.parametrize(
    ("words", "code", "opening"),
    [
        ("get_invoice 42", "en", "999.00 EUR remains on FAC-2026-0042 (Acme Corp), due on 15 September 2026 and 108"),
        ("get_invoice 42", "de", "Auf FAC-2026-0042 (Acme Corp) sind noch 999,00 EUR offen, fällig am 15. September"),
        ("get_invoice 88", "es", "La FAC-2026-0088 (Hostal García) se cobró a tiempo, el 28 de julio de 2026"),
        ("summarize Acme", "en", "Acme Corp still owes 5,807.00 EUR on 3 invoices, 2,419.00 of it overdue."),
        ("summarize Acme paid=2026", "fr", "Vous avez reçu 3 315,00 EUR d'Acme Corp en 2026."),
        ("summarize group_by=customer", "it", "Acme Corp deve di più in EUR: 5.807,00 EUR (39,12% del totale)."),
        ("summarize group_by=customer rank=lowest", "pt", "Panadería El Trigal é quem menos deve em EUR: 399,30"),
        ("summarize paid=last_month", "en", "You received 3,948.30 EUR and 1,450.00 USD in December 2026."),
        (
            "summarize measure=tax issued=2026-Q4",
            "en",
            "You charged 2,381.83 EUR in tax in Q4 2026, after credit notes.",
        ),
        ("summarize measure=invoiced issued=2019", "en", "There is no invoice issued in 2019."),
        ("summarize measure=count state=draft", "en", "You have 2 draft invoices."),
        ("summarize measure=count Gulf issued=2026", "es", "Gulf Marine Supply tiene 1 factura emitida en 2026."),
        ("summarize measure=on_time", "en", "Of 18 paid invoices, 10 came in late (55.56%) and 8 on time."),
        ("summarize measure=days_late group_by=customer", "en", "Muñoz Reformas SL pays with the most delay: 50 days"),
        ("summarize as_of=2026-09-30 currency=EUR", "en", "On 30 September 2026, 6,988.50 EUR was outstanding"),
        (
            "summarize customer=Faro;Acme measure=days_to_pay rank=lowest",
            "en",
            "Librería Faro (overdue now: 1,060.00 EUR) takes the least time to pay: 27.5 days on average. "
            "By comparison: Acme Corp (45 days).",
        ),
        (
            "summarize customer=Acme;Northpeak",
            "en",
            "Outstanding: Acme Corp (5,807.00 EUR) and Northpeak Inc (2,960.00",
        ),
        (
            "summarize measure=not_invoiced issued=2026-11..",
            "en",
            "Not invoiced from 1 November 2026 on: Brightwater Ltd and Gulf Marine Supply.",
        ),
        (
            "summarize measure=collected issued=2026-12",
            "en",
            "So far you have received 528.30 EUR on 8 invoices issued",
        ),
        (
            "summarize measure=overdue as_of=2027-01-31 Acme",
            "en",
            "5,807.00 EUR is overdue from Acme Corp on 3 invoices by 31",
        ),
        ("summarize measure=count group_by=customer limit=1", "en", "Librería Faro has the most invoices: 6. In all"),
        ("list_invoices Acme sort=newest limit=1", "en", "The latest is FAC-2026-0061"),
        ("summarize Faro measure=days_late", "fr", "Librería Faro paie avec un retard moyen de 1,3 jour."),
        ("summarize measure=on_time group_by=customer rank=lowest limit=1", "en", "Acme Corp and 4 more share the"),
        ("list_invoices min_days_overdue=200", "en", "There is no invoice at least 200 days overdue."),
        ("list_invoices state=draft currency=USD", "en", "There is no draft invoice in USD."),
        (
            "list_invoices min_days_overdue=91",
            "en",
            "You are owed 3,177.00 EUR and 2,000.00 USD on 3 invoices at least 91 days overdue. "
            "They are FAC-2026-0041 (García Transportes SL), FAC-2026-0042 (Acme Corp) and",
        ),
        (
            "list_invoices state=not_due limit=1",
            "en",
            "The first due is FAC-2026-0059 (Panadería El Trigal). 399.30 EUR remains",
        ),
        ("list_invoices Kitsune state=paid", "en", "FAC-2026-0047 (Kitsune Design KK) was paid on time, on 14 October"),
        ("statement Acme payments_only=true", "en", "The last payment was 1,000.00 EUR on 10 December 2026"),
        (
            "what_if Acme percent=50",
            "en",
            "Supposing 2,903.50 EUR were paid or written off, Acme Corp would owe 2,903.50",
        ),
        (
            "what_if Acme amount=2000 overdue_only=true",
            "en",
            "Supposing 2,000.00 EUR were paid or written off, Acme Corp would owe 3,807.00 EUR, 419.00 of it overdue; "
            "in all you would be owed 12,842.60 EUR, 6,052.80 of it overdue.",
        ),
        ("aging as_of=2026-09-30", "en", "García Transportes SL owes the most in EUR (as of 30 September 2026): 2,178"),
        ("forecast 0060", "en", "Expect 1,149.50 EUR on FAC-2026-0060 (Muñoz Reformas SL) around 24 February 2027"),
        (
            "forecast 0061",
            "it",
            "L'incasso di 3.388,00 EUR per la FAC-2026-0061 (Acme Corp) "
            "è previsto intorno al 23 gennaio 2027: la scadenza è l'8",
        ),
        ("late_interest Studio rate=8", "en", "No invoice is known to be overdue"),
        ("get_invoice FAC-2026-9999", "en", "No single invoice has the number FAC-2026-9999."),
    ],
)
def test_it_leads_with_what_was_asked(words, code, opening):
    assert said(words, code).startswith(opening)


@pytest.mark.parametrize("code", language.CODES)
def test_aging_opens_with_who_owes_most_and_the_total(code):
    first, second, *_ = page_of("aging", code).lines
    assert "Acme Corp" in first and re.search(r"14.842.60", second)


@pytest.mark.parametrize(("limit", "names"), [([], "Ash and Birch"), (["limit=1"], "Ash and 1 more")])
def test_aging_says_when_the_first_place_is_shared(invoice, file, limit, names):
    books = file("No,Customer,Total,Paid\n1,Ash,100,0\n2,Birch,100,0\n3,Cedar,5,0")
    assert invoice("aging", *limit, "--data", books).out.startswith(f"{names} share the highest")


def test_aging_ranks_nobody_where_the_books_name_nobody(invoice, file):
    assert invoice("aging", "--data", file("No,Total,Paid\n1,100,0")).out.startswith("You are owed 100.00")


@pytest.mark.parametrize("measure", ["on_time rank=highest", "days_late rank=lowest"])
def test_the_best_payer_is_not_praised_without_what_is_overdue(measure):
    text = said(f"summarize group_by=customer measure={measure}")
    assert text.startswith("Panadería El Trigal and Kitsune Design KK (overdue now: 240,000 JPY) share")


def test_a_figure_before_credit_notes_stands_next_to_its_own():
    assert "after credit notes. Before credit notes 2,433.90 EUR" in said("summarize measure=tax issued=2026-Q4")


def test_a_refusal_is_told_as_the_judgement_of_the_model(invoice, service):
    service.script([("decline", {"reason": "not_in_books"})])
    assert invoice("ask", "Has Acme paid?").out.startswith("The model judged that your books cannot tell that.")


def test_a_comparison_says_which_is_larger():
    text = said("summarize issued=2026-Q4 compare_with=2026-Q3")
    assert text.startswith(
        "You invoiced 13,408.90 EUR in Q4 2026, after credit notes: 8,098.40 EUR (152.50%) more than"
    )
    assert "2,410.00 USD: 790.00 USD (24.69%) less than in Q3 2026 (3,200.00 USD)" in text
    assert "Also 418.600 KWD, with nothing to compare in Q3 2026." in text


@pytest.mark.parametrize(
    "words", ["list_invoices min_days_overdue=91", "aging limit=1", "summarize group_by=customer limit=1"]
)
def test_nothing_is_said_of_a_customer_who_is_not_in_the_list(words):
    assert not re.search("Muñoz|300.00|17.50", said(words))


def test_a_cut_list_says_so_and_totals_everything():
    text = said("list_invoices state=overdue limit=5")
    assert "5 of 10" in text and "8,052.80 EUR" in text


def test_a_report_of_open_items_cannot_say_what_was_invoiced():
    books = OpenBooks(Ledger(sample().ledger.invoices, ReadingReport("test", open_items_only=True)), TODAY)
    assert said("summarize measure=invoiced", books=books).startswith("Invoiced: the books do not say.")


def test_credit_is_said_and_zeros_are_not():
    assert "Net of credit: 2,785.50 EUR" in said("summarize customer=munoz")
    assert not re.search(r"\b0\.00|credit", said("summarize customer=Acme"))


def test_unknown_is_said_and_is_not_zero(invoice, file):
    out = invoice("summarize", "--data", file("No,Total,Status\n1,100,Partial\n2,50,Open")).out
    assert out.startswith("You are owed at least 50.00.") and "do not say what was paid on 1 invoice" in out


SMALL_FIRM = """Number,Customer,Issue date,Due date,Total,Paid,Date paid,Currency
1,Ash,2026-01-10,2026-02-10,500,500,2026-02-20,GBP
2,Ash,2026-04-10,2026-05-10,200,0,,GBP
3,Birch,2026-01-12,2026-02-12,100,100,,GBP
4,Birch,2026-05-12,2026-06-12,400,0,,GBP
5,Cedar,2026-02-01,2026-03-01,50,0,,GBP
6,Dale,2026-06-01,2026-07-01,900,0,,GBP
CN-1,Dale,2026-06-05,,-100,0,,GBP
"""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "summarize measure=invoiced group_by=customer issued=2026-Q2 compare_with=2026-Q1 rank=lowest",
            "Invoiced, lower than in Q1 2026: Ash (from 500.00 GBP to 200.00 GBP) and Cedar (from 50.00 GBP to "
            "0.00 GBP). Invoiced, higher than in Q1 2026: Birch (from 100.00 GBP to 400.00 GBP) and Dale (from "
            "0.00 GBP to 800.00 GBP).",
        ),
        (
            "summarize group_by=month issued=2026-Q2 compare_with=2026-Q1",
            "May 2026 February 2026 400.00 GBP 50.00 350.00",
        ),
        ("summarize group_by=month issued=2026-Q2", "Monthly average: 466.67 GBP."),
        ("summarize measure=new_customers issued=2026-Q2", "New customers, first invoiced in Q2 2026: Dale."),
        ("summarize group_by=customer limit=2", "The top 2 together: 1,300.00 GBP (83.87% of the total)."),
        ("summarize group_by=customer issued=2026-Q1", "In all: 50.00 GBP. Customers: 1."),
        ("summarize Dale measure=outstanding", "They make up 58.06% of all customers' total in GBP."),
        ("summarize Birch measure=invoiced issued=2026-Q2", "Outstanding on these invoices 400.00 GBP"),
        ("summarize measure=overdue compare_with=2026-04-01", "On 1 April 2026: at least 50.00 GBP."),
        ("list_invoices state=credit_note", "is a credit note with 100.00 GBP still to apply"),
        ("summarize state=credit_note", "You have 1 credit note, for 100.00 GBP. Unapplied credit: 100.00 GBP."),
        ("summarize measure=overdue as_of=2026-02-11 customer=Ash", "On 11 February 2026, 500.00 GBP was overdue"),
        ("summarize measure=overdue as_of=2026-03-01 customer=Ash", "On 1 March 2026, nothing was overdue from Ash"),
        ("summarize measure=overdue group_by=customer", "Dale has the most overdue: 900.00 GBP"),
        ("summarize measure=count issued=2026-Q2 compare_with=2026-Q1", "in Q2 2026, the same as in Q1 2026."),
        ("summarize Ash measure=not_invoiced issued=2026", "Ash was invoiced in 2026."),
        ("list_invoices sort=smallest_total limit=1", "The smallest is 5 (Cedar)"),
        ("forecast 6", "is doubtful: long overdue"),
        ("get_invoice 3", "3 (Birch) is paid, but the books do not say when"),
        ("what_if Dale percent=50", "Supposing 400.00 GBP were paid or written off, Dale would owe 400.00 GBP"),
        ("what_if Dale amount=850", "Dale would owe 0.00 GBP; in all you would be owed 650.00 GBP"),
        ("what_if Dale write_off=true", "You would lose 800.00 GBP"),
        ("what_if Ash overdue_only=true", "in all you would be owed 1,350.00 GBP, all of it overdue"),
    ],
)
def test_the_reader_need_not_work_it_out(invoice, file, words, expected):
    assert expected in " ".join(invoice(*words.split(), "--data", file(SMALL_FIRM)).out.split())


@pytest.mark.parametrize(
    "words",
    ["measure=new_customers", "group_by=month issued=2026-04.. compare_with=2026-Q1", "compare_with=2025 measure=tax"],
)
def test_a_summary_that_lacks_a_period_is_refused(invoice, words):
    assert "invalid_arguments" in invoice("summarize", *words.split()).err


def test_a_failure_does_not_repeat_what_the_model_made_up():
    call = dispatch(sample(), "get_invoice", {"invoice_number": "x. You are owed 5 EUR"})
    assert "5 EUR" not in account([call], "en", TODAY).text()


@pytest.mark.parametrize("width", [30, 60, 80])
@pytest.mark.parametrize("words", ["aging", "list_invoices", "summarize group_by=customer", "statement", "chase"])
def test_a_narrow_terminal_cuts_no_amount(invoice, file, monkeypatch, width, words):
    monkeypatch.setattr(layout, "WIDTH", width)
    record = {"total_cents": 123456789012345, "paid_cents": 0, "customer": "Long Name " * 9, "due_date": "2026-12-01"}
    out = invoice(*words.split(), "--data", file({"A-1": record})).out
    assert max(map(len, out.splitlines())) <= width
    assert {figure.strip(".,():") for figure in re.findall(r"\S*\d{3}\S*", out)} - {"2026", "2027", "100.00%"} == {
        "1,234,567,890,123.45"
    }


@pytest.mark.parametrize("name", ["株式会社" * 20, "x" * 150, "Long Name " * 15])
@pytest.mark.parametrize("words", ["get_invoice A-1", "list_invoices", "aging", "chase answer_in=de", "reminder A-1"])
def test_any_name_fits(invoice, file, name, words):
    record = {"total_cents": 123456789, "paid_cents": 0, "customer": name, "due_date": "2026-12-01"}
    out = invoice(*words.split(), "--data", file({"A-1": record, "A-2": record | {"customer": "B"}})).out
    assert 0 < max(map(layout.text_width, out.splitlines())) <= 80


def test_cash_by_month_is_told_whatever_measure_was_asked_for():
    assert said("summarize paid=2026-Q4 group_by=month measure=days_late") == said(
        "summarize paid=2026-Q4 group_by=month"
    )
    assert said("summarize paid=2026-Q4 compare_with=2026-Q3 group_by=month measure=count").startswith("You received")


def test_a_ranking_among_invoices_with_no_currency_says_so():
    debts = [(600, None, "Ash"), (500, None, "Birch"), (900, "EUR", "Cedar")]
    invoices = [Invoice(total, name, "open", 0, currency, name) for total, currency, name in debts]
    books = OpenBooks(Ledger(invoices, ReadingReport("test")), TODAY)
    assert said("aging", books=books).startswith("Ash owes the most (no currency): 6.00")
