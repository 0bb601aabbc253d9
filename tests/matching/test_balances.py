"""A table proves itself by its balances, which also decide its signs."""

import pytest

from invoice_cli.errors import DataError
from invoice_cli.reading.reading import Reading
from tests.matching.statements import amounts

MOVES = [5000, -2000, 700]


def table(header, *rows):
    """Each row is its day in October, and its other cells."""
    return "".join([f"Date,Description,{header}\n", *(f"2026-10-{row}\n" for row in rows)])


RUNNING = ("15,Acme,50,150", "16,Shop,-20,130", "17,Beta,7,137")
OPENING, CLOSING = "14,Opening balance,100", "18,Closing balance,137"


@pytest.mark.parametrize(
    "content",
    [
        table("Amount,Balance", *RUNNING),
        table("Amount,Balance", *reversed(RUNNING)),
        table("Amount,Stan", *RUNNING),
        table("Amount,Balance", "15,Acme,50,", "15,Shop,-20,130", "17,Beta,7,137"),
        table("Amount,Balance", "15,Acme,50,150", "16,Shop,-20,130", "16,Rate change,,130", "17,Beta,7,137"),
        table("Amount,Fee,Balance", "15,Acme,50,0,150", "16,Shop,-20,1,129", "17,Beta,7,0,136"),
        table("Amount,Balance", "15,Acme,50,130", "15,Shop,-20,130", "17,Beta,7,137"),
        table("Amount,Balance", "14,Opening balance,,100", "15,Acme,50,150", "16,Shop,20,130", "17,Beta,7,137"),
        table("Amount,Balance,Znak", "15,Acme,50,150,P", "16,Shop,20,130,V", "17,Beta,7,137,P"),
        table("Amount,Znak", f"{OPENING},P", "15,Acme,50,P", "16,Shop,20,V", "17,Beta,7,P", f"{CLOSING},P"),
        table("Amount,D/C,Balance", "15,Acme,-50,C,150", "16,Shop,20,D,130", "17,Beta,-7,C,137"),
        table("Amount,D/C,Balance", "15,Acme,50,C,150", "16,Shop,-20,C,130", "17,Beta,7,C,137"),
        table("Debit,Credit,Balance", "15,Acme,,50,150", "16,Card,20,,170", "17,Beta,,7,163"),
        table("Wyplata,Credit,Balance", "15,Acme,,50,150", "16,Shop,20,,130", "17,Beta,,7,137"),
        table("Amount", OPENING, "15,Acme,50", "16,Shop,-20", "17,Beta,7", "18,Turnover,57", CLOSING),
    ],
)
def test_balances_that_tie_out_leave_no_doubt(read, content):
    assert sorted(amounts(read(content))) == sorted(MOVES)


@pytest.mark.parametrize(
    "content",
    [
        table("Amount,Balance", "15,Acme,50,150", "16,Shop,-20,130", "17,Beta,7,437"),
        table("Amount,Balance", "15,Beta,7,437", "15,Shop,-20,130", "15,Acme,50,150"),
        table("Amount", OPENING, "15,Acme,50", "16,Shop,-20", "17,Beta,7", "18,Closing balance,437"),
        "Beginning balance as of 10/14/2026,100\nEnding balance as of 10/18/2026,437\n\n"
        + table("Amount", "15,Acme,50", "16,Shop,-20", "17,Beta,7"),
    ],
)
def test_a_gap_is_a_doubt_that_gives_the_amount(read, content):
    with pytest.raises(DataError, match=r"the balance has moved by 300\.00 that no row explains"):
        read(content)
    assert sorted(amounts(read(content, answers={"totals:statement-*": "ignore"}))) == sorted(MOVES)


def test_each_currency_has_its_own_balance(read):
    rows = "15,Acme,50,EUR,150", "15,Beta,7,USD,7", "16,Shop,-20,EUR,130"
    assert amounts(read(table("Amount,Currency,Balance", *rows))) == [5000, 700, -2000]


@pytest.mark.parametrize(
    ("content", "words", "said"),
    [
        (
            table("Amount,D/C", "15,Acme,-50,C", "16,Shop,20,D", "17,Beta,-7,C"),
            "disagree with 'D/C'",
            {"answers": {"signs": "direction"}},
        ),
        (
            table("Amount,Balance", "15,Acme,-50,150", "16,Shop,20,130", "17,Beta,-7,137"),
            "falls by each positive amount",
            {"answers": {"signs": "reversed"}},
        ),
        (
            table("Amount,Balance", "15,Acme,50,150", "16,Shop,20,130", "17,Beta,7,137"),
            "row 2: .* not if this one is",
            {"answers": {"signs:50 on 2026-10-15": "as_written"}},
        ),
        (table("Kwota,Stan", *RUNNING), "amount=Kwota", {"columns": {"Kwota": "amount"}}),
        (
            table("Amount,Znak", "15,Acme,50,P", "16,Shop,20,V", "17,Beta,7,P"),
            """'P' under 'Znak' says neither.*P=in".*reference=Znak.*V=out""",
            {"answers": {"bank-word:P": "in", "bank-word:V": "out"}},
        ),
        (
            table("Amount,Znak", "15,Acme,50,D", "16,Shop,20,W", "17,Beta,7,D"),
            "'D' under 'Znak' says neither",
            {"answers": {"bank-word:D": "in", "bank-word:W": "out"}},
        ),
        (
            table("Amount,Type", "15,Acme,50,FPI", "16,Shop,20,DD", "17,Beta,7,BGC", "18,Rate,0,INT"),
            "'DD' under 'Type' says neither",
            {"answers": {"bank-word:DD": "out", "bank-word:*": "in"}},
        ),
        (
            table("Amount,", "15,Acme,50,CR", "16,Shop,20,", "17,Beta,7,CR"),
            "a blank .* the other rows have 'CR'",
            {"answers": {"bank-word:(blank)": "out"}},
        ),
        (
            table("Amount", "15,Acme,50", "16,Shop,-20", "16,Gamma,", "17,Beta,7"),
            "row 4: it has a date but no amount",
            {"answers": {"row:no amount in statement-*": "ignore"}},
        ),
    ],
)
def test_what_nothing_decides_is_asked(read, content, words, said):
    with pytest.raises(DataError, match=words):
        read(content)
    assert amounts(read(content, **said)) == MOVES


@pytest.mark.parametrize(
    "content",
    [
        table("Amount,Card No.", "15,Refund,-5,1234", "16,Shop,20,1234", "17,Fuel,7,1234"),
        table("Amount", "15,PAYMENT RECEIVED - THANK YOU,-5", "16,Shop,20", "17,Fuel,7"),
        table("Amount", "15,PAYMENT 1001,5 CR", "16,Shop,20", "17,Fuel,7"),
    ],
)
def test_a_cards_charges_are_not_taken_for_deposits(read, content):
    with pytest.raises(DataError, match="not a card's charges"):
        read(content)
    assert amounts(read(content, answers={"signs": "reversed"})) == [500, -2000, -700]


@pytest.mark.parametrize(
    "content",
    [
        table("Amount", "15,AIRLINE,950"),
        table("Amount", "14,Wplata 1001,-800", "15,AIRLINE,950", "16,HOTEL,1200"),
        table("Amount", "15,AIRLINE,950", "16,HOTEL,1200", "17,ACME,640"),
        table("Amount,Name", "15,,950,AIRLINE", "16,,1200,HOTEL"),
        table("Amount,Balance", "15,AIRLINE,950,1050", "16,HOTEL,1200,2250"),
        table("Amount", "14,Wplata 1001,-800", *(f"1{day},HOTEL,{day}00" for day in range(5, 9))),
        table("Amount", *(f"1{day},Shop,{day}.99" for day in range(1, 6))),
    ],
)
def test_positive_amounts_are_deposits_only_if_something_shows_it(read, content):
    with pytest.raises(DataError, match="not a card's charges"):
        read(content)
    assert sum(amounts(read(content, answers={"signs": "reversed"}))) < 0


def test_what_shows_that_positive_amounts_are_deposits(read):
    saved = Reading(
        name="*", role="bank", columns={"date": ("Date",), "reference": ("Description",), "amount": ("Amount",)}
    )
    strangers = table("Amount", "15,Gamma,50", "16,Delta,7")
    assert amounts(read(strangers, readings=(saved,))) == [5000, 700]
    assert amounts(read(strangers.replace("Description", "Payer"))) == [5000, 700]
    assert amounts(read(table("Amount", "15,FPS ACME,50", "16,inv7,7"))) == [5000, 700]


def test_many_unknown_words_are_learnt_from_the_balances(read):
    rows = (
        "15,Acme,50,150,AA",
        "16,Fee,20,130,POS",
        "17,Beta,7,137,AA",
        "18,B,1,138,BB",
        "19,C,2,136,CC",
        "20,D,1,135,DD",
    )
    assert amounts(read(table("Amount,Balance,Type", *rows))) == [*MOVES, 100, -200, -100]


def test_a_payer_under_an_unknown_header_is_searched(read):
    [entry] = read(table("Amount,Nadawca", "15,thanks,50,Acme Tools"))
    assert entry.reference == "thanks; Acme Tools"


def test_a_text_that_goes_on_in_the_next_row(read):
    [entry] = read(table("Amount", "15,Acme,50") + ",INV-7,\n")
    assert entry.reference == "Acme; INV-7"


def test_no_balance_excuses_a_first_row_with_no_amount(read):
    with pytest.raises(DataError, match="row 2: it has a date but no amount"):
        read(table("Amount,Balance", "14,Gamma,,100", *RUNNING))


@pytest.mark.parametrize("text", ["Total Fitness Ltd", "Closing balance of our order 77 with thanks"])
def test_a_deposit_is_not_taken_for_a_total_by_its_first_words(read, text):
    assert amounts(read(table("Amount", "14,Acme,7", f"15,{text},50", "16,Beta,9"))) == [700, 5000, 900]


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        (table("Amount", "14,Pradzia,100", "15,Acme,50", "16,Shop,-20", "17,Beta,7", "31,Galas,137"), "Pradzia Galas"),
        (table("Amount", "15,Acme,50", "16,Shop,-20", "17,Beta,7", "31,Apyvarta,57"), "Apyvarta"),
        (table("Amount", "15,Acme,50", "16,Shop,-20", "17,Beta,7", "31,Ledger-Balance,9000"), "Ledger-Balance"),
        (
            table("Amount,Nr", "15,Acme,50,700001", "16,Shop,-20,700002", "17,Beta,7,700003", "31,Likutis,9000,"),
            "Likutis",
        ),
        (table("Amount", "15,Acme,50", "16,Shop,-20", "17,Beta,7", "31,Likutis,9000"), "Likutis"),
        (table("Amount", "14,Likutis,9000", "15,Acme,50", "16,Shop,-20", "17,Beta,7"), "Likutis"),
        (table("Amount,Balance", "14,Likutis,100,100", *RUNNING), "Likutis"),
        (table("Amount", "15,Acme,50", "16,Shop,-20", "17,Beta,7") + "Razem,,9000\n", "Razem"),
    ],
)
def test_a_balance_in_unknown_words_is_asked_about(read, content, labels):
    answers = {f"row:labelled {label}": "ignore" for label in labels.split()}
    with pytest.raises(DataError) as refusal:
        read(content)
    assert all(f"{question}=ignore" in str(refusal.value) for question in answers)
    assert amounts(read(content, answers=answers)) == MOVES


def test_a_deposit_that_looks_like_a_balance_can_be_kept(read):
    assert amounts(read(table("Amount", "15,Acme balance,50"), answers={"row:labelled Acme*": "keep"})) == [5000]


@pytest.mark.parametrize("said", [{"requires": ("Nr",)}, {"words": {"Description": {"|Likutis": ("ignore",)}}}])
def test_a_saved_reading_leaves_rows_out(read, said):
    columns = {"date": ("Date",), "reference": ("Description",), "amount": ("Amount",)}
    saved = Reading(name="*", role="bank", columns=columns, **said)
    assert amounts(read(table("Amount,Nr", "15,Acme,50,1", "31,|Likutis,9000,"), readings=(saved,))) == [5000]


def test_a_direction_counts_even_beside_a_column_called_money_in(read):
    content = table("Suma,D/K", "15,Acme,50,K", "16,Shop,20,D", "17,Beta,7,K")
    assert amounts(read(content, columns={"Suma": "money_in"})) == MOVES


def test_money_out_that_cannot_be_read_can_be_done_without(read):
    content = table("Debit,Credit,Balance", "15,Acme,,50,150", "16,Shop,2O,,130", "17,Beta,,7,137")
    with pytest.raises(DataError, match="ignore=Debit"):
        read(content)
    assert amounts(read(content, columns={"Debit": "ignore"})) == [5000, 700]


def test_a_statement_that_is_missing_between_two(read):
    first, second, third = (table("Amount,Balance", row) for row in RUNNING)
    with pytest.raises(DataError, match=r"statement-1: between 2026-10-15 and 2026-10-17 .* by -20\.00"):
        read(first, third)
    assert len(read(third, first, second)) == len(read(table("Amount,Balance", *RUNNING[:2]), second, third)) == 3


def test_a_cash_book_is_turned_whole(read):
    content = table("Amount", "15,Acme,12 DR", "16,Supplies,3 CR")
    assert amounts(read(content, answers={"signs": "reversed"})) == [1200, -300]
