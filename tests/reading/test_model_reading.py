"""`setup --outline` and `--with-model`, against the real SDKs on loopback."""

import tomllib
from pathlib import Path

import pytest

from tests.conftest import pick
from tests.reading.shapes import write_books
from tests.reading.test_setup import in_a_terminal  # noqa: F401

BOOKS = """Zk,Zc,Zt,Za,Zb,Comments
FV-1,Quillon Ltd,1,1234.56,1234.56,rang Marlow
FV-2,Tovrik SA,1,777.25,111.75,
NC-1,Quillon Ltd,8,99.50,99.50,
"""
FIELDS = {"number": "A", "customer": "B", "type": "C", "total": "D", "balance": "E"}


def proposal(questions=(), **fields):
    table = {
        "table": 1,
        "role": "invoices",
        "columns": [{"field": field, "column": column} for field, column in (FIELDS | fields).items()],
        "words": [{"column": "C", "word": word, "meaning": m} for word, m in (("1", "invoice"), ("8", "credit_note"))],
    }
    return [("propose_reading", {"tables": [table], "questions": list(questions)})]


def saved():
    return tomllib.loads(Path("invoice.toml").read_text(encoding="utf-8"))


def test_the_models_reading_is_saved_and_later_commands_need_no_model(invoice, tool, file, service, provider):
    service.script(proposal())
    ran = invoice("setup", file(BOOKS), "--with-model", "--yes")
    assert ran.code == 0 and "TABLE 1" in ran.out
    assert saved()["tables"][0]["columns"]["notes"] == "Comments" and len(service.turns) == 1
    assert pick(tool("summarize")["totals"], "net") == ["1246.81"] and len(service.turns) == 1


def test_only_a_person_can_accept_a_reading_that_comes_with_a_question(invoice, in_a_terminal, file, service):  # noqa: F811
    service.script(proposal(["Is 8 a credit note?"]))
    ran = invoice("setup", file(BOOKS), "--with-model", "--yes")
    assert ran.code == 3 and "The model asks: Is 8 a credit note?" in ran.out and "tables" not in saved()
    assert in_a_terminal("y\n\n\n", str(file(BOOKS)), "--with-model")[0] == 0 and saved()["tables"]


def test_unconfirmed_it_is_only_a_draft(invoice, file, service):
    service.script(proposal())
    ran = invoice("setup", file(BOOKS), "--with-model")
    assert ran.code == 3 and "--yes" in ran.err and "tables" not in saved()
    assert '#? total = "Za"' in Path("invoice.toml").read_text() and invoice("run", "summarize").code == 3


def test_it_is_offered_in_a_terminal_and_seen_before_it_is_sent(in_a_terminal, file, service):  # noqa: F811
    service.script(proposal())
    assert in_a_terminal("y\nn\n", str(file(BOOKS)))[0] == 3 and service.requests == []
    assert in_a_terminal("y\ny\n\n\n", str(file(BOOKS)))[0] == 0 and saved()["tables"][0]["role"] == "invoices"


@pytest.mark.parametrize("variable", ["INVOICE_CLI_IMAP_PASSWORD", "STRIPE_API_KEY"])
def test_another_secret_is_no_reason_to_offer_a_model(in_a_terminal, file, monkeypatch, variable):  # noqa: F811
    monkeypatch.setenv(variable, "not-for-a-model")
    code, shown = in_a_terminal("", str(file(BOOKS)))
    assert code == 3 and "Shall a model" not in shown


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (proposal(total="E", balance="D"), "balance is not the total"),
        (proposal(total="Z"), "no column"),
        ("Hm.", "Call"),
    ],
)
def test_a_failed_check_is_sent_back_once_without_the_books(invoice, file, service, provider, first, told):
    service.script(first, proposal())
    assert invoice("setup", file(BOOKS), "--with-model", "--yes").code == 0
    sent = "".join(request.raw.decode() for request in service.requests)
    assert len(service.turns) == 2 and told in sent
    assert not any(text in sent for text in ("Quillon", "1234", "777", "111.75", "Marlow", "FV-2"))


def test_a_reading_that_fails_twice_is_not_saved(invoice, file, service):
    service.script(proposal(total="E", balance="D"))
    assert invoice("setup", file(BOOKS), "--with-model", "--yes").code == 3
    assert len(service.turns) == 2 and "tables" not in saved()
    service.script([("propose_reading", {"tables": []})])
    assert invoice("setup", "--with-model", "--yes").code == 4


@pytest.mark.parametrize(
    ("books", "kept", "withheld"),
    [
        ("No,Rep,Status,Tipo,Total / 1,Hamada,Parked,8,4321.5 / 2,Hamada,Parked,8,77", "Parked", "Hamada 4321 77"),
        ("No,Xq,Total,Paid / 1,Ebb,55,7 / 2,Ebb,66,7 / 3,JB,55,7", "Xq", "Ebb JB 55 66"),
        (
            "No,Client,Status,Total / 1,Ebbary,Ebbary,5 / 2,Ebbary,Ebbary,6 / 3,Ebbary,rang Jo,6",
            "Client",
            "Ebbary rang",
        ),
        ("A-1,Quillon,2026-10-01,4321.50 / A-2,Tovrik,2026-10-02,30", "dates", "Quillon Tovrik 4321 2026"),
        ("[quillon2] No,Client,Total / 1,Tovrik,5", "Client", "quillon"),
        (
            "No,Status,Left / 1,B,0 / 2,B,0 / 3,B,0 / 4,D,4321.50",
            'where B is "B" there is nothing in C',
            "4321",
        ),
        ("No,State,Total / 1,OK,5 / 2,OK,6 / 3,IN,7", "State", '"OK" "IN"'),
        ("Quillon,jo@q.example / Tovrik,al@t.example", "TABLE", "Quillon Tovrik example"),
        ("[Quillon] No,Client,Total / 1,Tovrik,5 [Summary] Month,Tovrik / Oct,4321", "summary", "Quillon Tovrik 4321"),
        ("Quillon Ltd owes 4321 / No,Client,Total / QUIL-1,Quillon Ltd,5 / QUIL-2,Quillon Ltd,6", "Total", "QUIL 4321"),
        (
            '[i.json] [{"no": 1, "total": 5, "owed_by": {"Quillon": 4321}, "client": "Quillon"}]',
            "total",
            "Quillon 4321",
        ),
    ],
)
def test_an_outline_holds_no_name_amount_or_note(invoice, books, kept, withheld):
    ran = invoice("setup", write_books(books), "--outline")
    assert ran.code == 0 and kept in ran.out and not Path("invoice.toml").exists()
    assert [text for text in withheld.split() if text.lower() in ran.out.lower()] == []


STATEMENT = """Dzien,Nadawca,Tytul,Kwota,Znak
2026-12-14,Quillon Ltd,FV-1,1234.56,P
2026-12-15,Marlow Paper,toner,25.10,V
2026-12-16,Tovrik SA,FV-2,111.75,P
"""


def with_statement(**fields):
    fields = {"date": "A", "payer": "B", "reference": "C", "amount": "D", "direction": "E"} | fields
    table = {
        "table": 2,
        "role": "bank",
        "columns": [{"field": field, "column": column} for field, column in fields.items()],
        "words": [{"column": "E", "word": word, "meaning": meaning} for word, meaning in (("P", "in"), ("V", "out"))],
    }
    reply = proposal()
    reply[0][1]["tables"].append(table)
    return reply


@pytest.mark.parametrize("is_known", [False, True])
def test_a_model_proposes_a_statements_reading(invoice, file, service, is_known):
    paths = [file(BOOKS), file(STATEMENT, "konto-12.csv")]
    if is_known:
        file(f'version = 2\nbank = ["{paths.pop().name}"]\n', "invoice.toml")
    service.script(with_statement(amount="C", reference="D"), with_statement())
    ran = invoice("setup", *paths, "--with-model", "--yes")
    assert ran.code == 0 and "P = in, V = out" in ran.out, ran.err
    sent = "".join(request.raw.decode() for request in service.requests)
    assert len(service.turns) == 2 and not any(text in sent for text in ("Quillon", "Marlow", "toner", "1234", "25.10"))
    assert pick(invoice("match", "--json").json["deposits"], "amount verdict") == ["1234.56 certain", "111.75 certain"]


def test_only_short_codes_are_quoted(invoice, file):
    terms = "USD accounts are settled at the office of Quillon within thirty days"
    rows = "".join(f"{number},Alder,5,{terms},Punjab,Sales - Bosch,Parked\n" for number in (1, 2))
    shown = invoice("setup", file(f"No,Client,Total,Terms,Billing State,Type,Status\n{rows}"), "--outline").out
    assert "Parked" in shown and not any(text in shown for text in ("Quillon", "Punjab", "Bosch"))


def test_a_total_that_each_line_repeats_is_not_added_up(invoice, tool, file, service):
    def lines(**keys):
        columns = [{"field": "number", "column": "A"}, {"field": "total", "column": "C"}]
        return [("propose_reading", {"tables": [{"table": 1, "role": "invoices", "columns": columns, **keys}]})]

    service.script(lines(repeats="lines"), lines(whole_totals=True))
    ran = invoice("setup", file("Invoice,Zq,Zt\n1,4,100\n1,5,100\n2,6,30\n"), "--with-model", "--yes")
    assert ran.code == 0 and "rows that share A have the same C" in ran.out and len(service.turns) == 2
    assert pick(tool("summarize")["totals"], "invoiced") == ["130.00"]


def test_a_vendors_export_is_not_sent(invoice, file, service):
    books = "Invoice ID,Invoice Number,Invoice Status,Customer Name,Invoice Date,Due Date,Currency Code,Total,Balance\n"
    books += "9,INV-1,Open,Alder,2026-10-01,2026-10-31,EUR,100,40\n"
    ran = invoice("setup", file(books), "--with-model", "--yes")
    assert ran.code == 0 and "known layout" in ran.out and service.requests == []


def test_a_customers_initials_are_no_code(invoice, file):
    books = "No,Customer,Type,Total\n1,IBM,IBM,5\n2,IBM,IBM,6\n3,SAP,RV,7\n4,SAP,RV,8\n"
    shown = invoice("setup", file(books), "--outline").out
    assert '"RV":2' in shown and "IBM" not in shown
