"""The bank in the morning: what a deposit holds back, and decisions that are kept."""

from datetime import date
from pathlib import Path

import pytest

from invoice_cli.ledger.catching_up import Banked, count_once
from invoice_cli.ledger.records import Entry, Invoice
from tests.chasing.office import HEADER, drafts_in, row
from tests.conftest import pick

PART = "2026-12-14,ALDER LTD,A-1,400.00,EUR"
TWINS = (row("A-1", "Alder Ltd", "900.00"), row("A-2", "Alder Ltd", "900.00", due="2026-12-10"))
UNCLEAR = "2026-12-14,ALDER LTD,,900.00,EUR"


def troubles(office):
    return [conflict["trouble"] for conflict in office.json("chase")["conflicts"]]


def alder(paid):
    return row("A-1", "Alder Ltd", "1000.00", paid=paid)


def test_a_kept_match_counts_once_before_and_after_the_books_catch_up(office):
    office.bank(PART)
    assert office.chase("to_chase")[0] == "600.00" and office.owed("A-1") == "1000.00"
    office.run("match", "--save")
    assert "nothing new" in office.run("match", "--save").out
    Path("bank.csv").unlink()
    for paid in ("0", "400.00"):
        office.books(alder(paid))
        assert office.owed("A-1") == "600.00" and office.chase("to_chase last_payment_date") == ["600.00 2026-12-14"]
    office.bank(PART, PART.replace("12-14", "12-28"), name="bank-again.csv")
    assert [one["decision"] for one in office.json("match", "--save")["deposits"]] == ["accepted"] * 2
    assert office.owed("A-1") == "200.00"
    assert office.json("summarize", "as_of=2026-12-20")["totals"][0]["outstanding"] == "600.00"


def test_a_list_of_open_items_catches_up_by_a_smaller_balance(office):
    header = "Invoice,Customer,Date,Due Date,Currency,Balance"
    office.books("A-1,Alder Ltd,2026-11-01,2026-12-01,EUR,1000.00", header=header)
    office.bank(PART)
    office.run("match", "--accept", office.deposit_id())
    assert office.chase("to_chase") == ["600.00"]
    office.books("A-1,Alder Ltd,2026-11-01,2026-12-01,EUR,600.00", header=header)
    assert office.chase("to_chase") == ["600.00"]


def test_a_deposit_dated_after_the_day_holds_nothing_back(office):
    office.bank("2027-01-05,ALDER LTD,A-1,1000.00,EUR")
    assert office.chase("to_chase")[0] == "1000.00" and office.on("01-05").chase("customer") == ["Birch Ltd"]


@pytest.mark.parametrize(("reply", "owed"), [("b", "900.00 0.00"), ("A-1", "0.00 900.00"), ("n", "900.00 900.00")])
def test_an_unclear_deposit_stops_the_letter_and_is_asked_once(office, reply, owed):
    office.books(*TWINS)
    office.bank(UNCLEAR)
    office.run("remind", "Alder")
    assert office.chase("next_step why") == ["check open_deposit"] and not drafts_in()
    assert "Still open: 1 deposit" in office.run("match", "--confirm", stdin="\n").out
    assert "No single invoice" in office.run("match", "--confirm", stdin=f"Z-9\n{reply}\n").out
    assert "Choose" not in office.run("match", "--confirm").out
    assert f"{office.owed('A-1')} {office.owed('A-2')}" == owed and office.chase("next_step") == ["friendly"]


@pytest.mark.parametrize(("option", "suffix", "left"), [("--booked", "", ["900.00"]), ("--accept", "=A-1", [])])
def test_a_deposit_that_may_be_booked_already_is_the_users_to_decide(office, option, suffix, left):
    office.books(row("A-1", "Alder Ltd", "1800.00", paid="900.00"))
    office.bank("2026-12-14,ALDER LTD,A-1,900.00,EUR")
    assert office.chase("next_step to_chase") == ["check 900.00"]
    office.run("match", option, office.deposit_id() + suffix)
    assert office.chase("to_chase") == left


def test_a_deposit_that_the_books_hold_dates_their_payment(office):
    office.books(alder("1000.00"))
    office.bank("2026-12-14,ALDER LTD,A-1,1000.00,EUR")
    office.run("match", "--save")
    assert office.json("summarize", "paid=2026-12")["totals"][0]["collected"] == "1000.00"


def test_a_decision_is_all_or_none_and_can_be_taken_back(office):
    office.books(*TWINS)
    office.bank(UNCLEAR, "2026-12-15,A STRANGER,,12.34,EUR")
    first, second = office.deposit_id(), office.deposit_id(1)
    for slip in (["--accept", second], ["--accept", f"{second}=Z-9"], ["--reject", "nosuchid"]):
        assert office.tries("match", "--accept", f"{first}=A-2", *slip).code in (2, 7)
    assert not Path("invoice.db").exists()
    office.run("match", "--accept", f"{first}=A-2", "--reject", second)
    office.run("match", "--accept", f"{first}=A-1")
    assert (office.owed("A-1"), office.owed("A-2")) == ("0.00", "900.00")
    office.run("undo")
    assert (office.owed("A-1"), office.owed("A-2")) == ("900.00", "0.00")
    office.run("undo", 1)
    assert office.kinds() == ["rejected"] and office.chase("next_step") == ["check"]


def test_an_excess_is_kept_as_an_overpayment(office):
    office.bank("2026-12-14,ALDER LTD,A-1,1020.00,EUR")
    office.run("match", "--save")
    assert office.json("summarize", "Alder")["totals"][0]["overpaid"] == "20.00"


def test_a_kept_deposit_that_bounces_is_owed_again(office):
    office.bank("2026-12-14,ALDER LTD,A-1,1000.00,EUR")
    office.run("match", "--save")
    office.bank("2026-12-18,ALDER LTD,Returned A-1,-1000.00,EUR")
    assert troubles(office) == ["bounced"] and "The bank has taken it back" in " ".join(office.run("chase").out.split())
    office.run("match", "--save")
    Path("bank.csv").unlink()
    assert office.owed("A-1") == "1000.00" and office.kinds() == ["payment", "reversed"] and troubles(office) == []


@pytest.mark.parametrize("is_corrected", [True, False])
def test_a_bounce_that_the_books_still_show_as_paid_stops_the_letter(office, is_corrected):
    office.bank(PART)
    office.run("match", "--save")
    office.books(alder("400.00"))
    office.bank(PART, "2026-12-18,ALDER LTD,Returned A-1,-400.00,EUR")
    office.run("match", "--save")
    assert troubles(office) == ["still_in_books"] and office.chase("next_step why") == ["check conflict"]
    if is_corrected:
        office.books(alder("0"))
    else:
        office.run("match", "--checked", office.deposit_id())
    assert office.chase("next_step to_chase") == [f"friendly {'1000.00' if is_corrected else '600.00'}"]


@pytest.mark.parametrize(
    ("rows", "trouble", "option", "left"),
    [
        ([TWINS[0] + ",Void", row("A-1B", "Alder Ltd", "1000.00") + ",Open"], "voided", "--accept ID=A-1B", "100.00"),
        (
            [TWINS[0] + ",", row("A-2", "Alder Ltd", "900.00", paid="900") + ","],
            "entered_elsewhere",
            "--reject ID",
            "900.00",
        ),
        (
            [*(one + "," for one in TWINS), row("C-1", "Alder Ltd", "-900.00", issued="2026-12-15", due="") + ","],
            "entered_elsewhere",
            "--reject ID",
            "900.00",
        ),
    ],
)
def test_books_that_come_to_disagree_with_a_kept_deposit_are_queried(office, rows, trouble, option, left):
    office.books(*TWINS)
    office.bank("2026-12-14,ALDER LTD,A-1,900.00,EUR")
    deposit_id = office.json("match", "--save")["deposits"][0]["id"]
    Path("bank.csv").unlink()
    office.books(*rows, header=HEADER + ",Status")
    office.run("remind")
    assert troubles(office) == [trouble] and not drafts_in()
    office.run("match", *option.replace("ID", deposit_id).split())
    assert troubles(office) == [] and office.chase("next_step to_chase") == [f"friendly {left}"]


OLD_AND_PAID = row("C-1", "Birch Ltd", "50.00", paid="50.00", issued="2026-10-01")


@pytest.mark.parametrize(
    ("amount", "rows", "left"),
    [
        ("1000.00", [row("C-7", "Alder Ltd", "1000.00", issued="2026-11-20")], []),
        ("1000.00", [row("C-7", "Alder Ltd", "1100.00")], ["friendly 100.00"]),
        ("1000.00", [row("C-7", "Alder Ltd", "1100.00", issued="2026-11-20"), OLD_AND_PAID], ["friendly 100.00"]),
        ("400.00", [row("C-7", "Alder Ltd", "1100.00", issued="2026-11-20")], ["friendly 700.00"]),
    ],
)
def test_a_kept_deposit_whose_invoice_is_reissued_stops_the_letter(office, amount, rows, left):
    office.bank(f"2026-12-14,ALDER LTD,A-1,{amount},EUR")
    deposit_id = office.json("match", "--save")["deposits"][0]["id"]
    Path("bank.csv").unlink()
    office.books(*rows)
    office.run("remind")
    assert troubles(office) == ["deleted"] and not drafts_in()
    assert "has left the books" in " ".join(office.run("chase").out.split())
    office.run("match", "--accept", f"{deposit_id}=C-7")
    assert troubles(office) == [] and office.chase("next_step to_chase") == left


def test_a_paid_invoice_may_leave_a_list_of_open_ones(office):
    november, december = (row(f"A-{month}", "Alder Ltd", "900.00", issued=f"2026-{month}-01") for month in (11, 12))
    office.books(row("A-10", "Alder Ltd", "900.00", issued="2026-10-01"), november)
    office.bank("2026-12-14,ALDER LTD,A-10,900.00,EUR")
    office.run("match", "--save")
    office.books(november, december, row("A-13", "Alder Ltd", "75.00", issued="2026-12-01"))
    assert troubles(office) == []


def test_a_new_invoice_that_is_no_reissue_is_checked_once(office):
    office.bank("2026-12-14,ALDER LTD,A-1,1000.00,EUR")
    office.run("match", "--save")
    office.books(row("A-2", "Alder Ltd", "1000.00", issued="2026-11-20"))
    office.run("match", "--checked", office.deposit_id())
    assert office.chase("next_step to_chase") == ["friendly 1000.00"]


@pytest.mark.parametrize("again", [",FASTER PAYMENT ALDER A-1 88213", ",GIRO 88213"])
@pytest.mark.parametrize(("option", "received"), [("--reject", "400.00 400.00"), ("--accept", "800.00 0.00")])
def test_one_deposit_in_two_wordings_is_received_once_unless_both_are_kept(office, again, option, received):
    office.bank(PART)
    office.bank(f"2026-12-14,{again},400.00,EUR", name="bank-again.csv")
    result = office.json("match")
    assert pick(result["totals"], "count received possible_repeats") == ["1 400.00 400.00"]
    assert "Not counted: 400.00" in office.run("match").out
    [doubted] = [one for one in result["deposits"] if one["may_repeat"]]
    office.run(
        "match", "--accept", f"{doubted['may_repeat']}=A-1", option, doubted["id"] + "=A-1" * (option == "--accept")
    )
    assert pick(office.json("match")["totals"], "received possible_repeats") == [received]


def test_equal_deposits_of_two_payers_in_two_files_are_both_received(office):
    office.bank(PART, "2026-12-15,ONE STRANGER,,75.00,EUR")
    office.bank("2026-12-14,BIRCH LTD,,400.00,EUR", "2026-12-15,SOMEONE ELSE,,75.00,EUR", name="bank-other.csv")
    assert pick(office.json("match")["totals"], "received possible_repeats") == ["950.00 0.00"]


def test_an_answer_is_heeded_in_that_customers_next_question(office):
    office.books(*TWINS, row("B-1", "Birch Ltd", "740.00"))
    office.bank(UNCLEAR, UNCLEAR.replace("12-14", "12-20"), "2026-12-21,BIRCH LTD,,730.00,EUR")
    assert office.run("match", "--confirm", stdin="a\ny\n").out.count("Choose") == 2
    assert [office.owed(number) for number in ("A-1", "A-2", "B-1")] == ["0.00", "0.00", "10.00"]


def test_the_rest_can_be_rejected_at_once_and_q_stops(office):
    office.bank("2026-12-14,ONE,,12.00,EUR", "2026-12-15,ANOTHER,,13.00,EUR", "2026-12-16,BIRCH LTD,,730.00,EUR")
    assert "Still open: 2 deposits" in office.run("match", "--confirm", stdin="y\nq\n").out
    assert office.run("match", "--confirm", stdin="x\n").out.count("Choose") == 1
    assert office.kinds() == ["payment", "rejected", "rejected"]


def test_the_books_may_be_said_to_hold_a_deposit_when_asked(office):
    office.books(row("A-1", "Alder Ltd", "1800.00", paid="900.00"))
    office.bank("2026-12-14,ALDER LTD,A-1,900.00,EUR")
    office.run("match", "--confirm", stdin="h\n")
    assert office.chase("next_step to_chase") == ["friendly 900.00"]


def test_a_deposit_in_another_currency_is_accepted_as_paying_in_full(office):
    office.bank("2026-12-14,ALDER LTD,A-1,1080.00,USD")
    office.run("match", "--accept", f"{office.deposit_id()}=A-1")
    assert office.owed("A-1") == "0.00"


def test_accepting_a_deposit_for_a_paid_invoice_only_dates_its_payment(office):
    office.books(alder("1000.00"), row("A-2", "Alder Ltd", "700.00"))
    office.bank("2026-12-14,A STRANGER,,1000.00,EUR")
    assert "show no payment on A-2" in office.tries("match", "--booked", f"{office.deposit_id()}=A-2").err
    office.run("match", "--accept", f"{office.deposit_id()}=A-1")
    assert pick(office.json("summarize", "paid=2026-12")["totals"], "collected overpaid") == ["1000.00 0.00"]


def test_two_strangers_deposits_fill_the_invoices_in_turn(office):
    office.books(*TWINS)
    office.bank("2026-12-14,ONE,,600.00,EUR", "2026-12-15,ANOTHER,,700.00,EUR")
    office.run("match", "--accept", f"{office.deposit_id()}=A-1", "--accept", f"{office.deposit_id(1)}=A-1,A-2")
    assert (office.owed("A-1"), office.owed("A-2")) == ("0.00", "500.00")


def test_books_that_list_only_what_is_unpaid_may_be_ahead_of_the_bank(office):
    office.books(*TWINS)
    office.send()
    office.books(TWINS[1])
    office.bank(UNCLEAR)
    office.run("match", "--save")
    assert office.kinds() == ["sent"] and office.chase("next_step") == ["check"]


def test_a_part_payment_that_the_books_put_on_another_invoice_is_queried(office):
    office.books(alder("0"), row("A-2", "Alder Ltd", "700.00"))
    office.bank(PART)
    office.run("match", "--save")
    office.books(alder("0"), row("A-2", "Alder Ltd", "700.00", paid="400.00"))
    assert troubles(office) == ["entered_elsewhere"]


def birch(paid="0", total="740.00"):
    return row("B-1", "Birch Ltd", total, paid=paid)


@pytest.mark.parametrize("is_corrected", [True, False])
def test_a_deposit_entered_on_another_customers_invoice_stops_their_letter(office, is_corrected):
    office.bank(PART)
    office.run("match", "--save")
    office.books(alder("0"), birch("400.00"))
    conflicts = office.json("chase")["conflicts"]
    assert pick(conflicts, "trouble customer invoice_number entered_on") == ["on_another_customer Birch Ltd A-1 B-1"]
    assert "B-1" in office.run("chase").out
    office.run("remind")
    assert [draft["To"] for draft in drafts_in().values()] == ["ap@alder.example"]
    if is_corrected:
        office.books(alder("400.00"), birch())
    else:
        office.run("match", "--checked", office.deposit_id())
    assert office.chase("next_step to_chase") == ["friendly 600.00", f"friendly {740 if is_corrected else 340}.00"]


def test_a_deposit_that_settled_another_customers_equal_invoice_is_queried(office):
    office.books(alder("0"), birch(total="400.00"))
    office.bank(PART)
    office.run("match", "--save")
    office.books(alder("0"), birch("400.00", total="400.00"))
    assert troubles(office) == ["on_another_customer"]


@pytest.mark.parametrize(
    ("paid_on", "expected"), [("2026-12-15", ["on_another_customer"]), ("2026-11-20", []), ("", [])]
)
def test_a_payment_that_was_already_in_the_books_is_queried_only_for_its_date(office, paid_on, expected):
    office.books(alder("0") + ",", f"{birch('400.00')},{paid_on}", header=HEADER + ",Paid Date")
    office.bank(PART)
    office.run("match", "--save")
    assert office.owed("A-1") == "600.00" and troubles(office) == expected


@pytest.mark.parametrize(
    ("total", "own"), [("740.00", [400]), ("400.00", [400]), ("400.00", [392]), ("740.00", [150, 250])]
)
def test_an_equal_payment_with_a_deposit_of_its_own_is_not_queried(office, total, own):
    office.books(alder("0") + ",", birch(total=total) + ",", header=HEADER + ",Paid Date")
    office.bank(PART)
    office.run("match", "--save")
    office.bank(PART, *(f"2026-12-15,BIRCH LTD,B-1,{amount}.00,EUR" for amount in own))
    office.books(alder("0") + ",", birch("400.00", total) + ",2026-12-15", header=HEADER + ",Paid Date")
    assert troubles(office) == []
    office.run("match", "--save")
    Path("bank.csv").unlink()
    assert troubles(office) == []


@pytest.mark.parametrize(
    ("deposits", "before", "after", "expected"),
    [
        (["2026-12-15,BIRCH LTD,B-1,400.00,EUR"], ["11-15", "12-15"], [], []),
        (["2026-11-15,BIRCH LTD,B-1,400.00,EUR"], ["11-15"], ["12-22"], ["on_another_customer"]),
        ([], ["11-15"], ["12-07"], ["on_another_customer"]),
        ([], ["11-15"], ["11-20"], []),
    ],
)
def test_equal_instalments_are_judged_one_by_one(office, file, deposits, before, after, expected):
    def enter(days):
        file("\n".join(["Invoice,Payment Date,Amount", *(f"B-1,2026-{day},400" for day in days)]), "payments.csv")

    file('version = 2\ndata = ["books.csv", "payments.csv"]\nbank = ["bank.csv"]\n', "invoice.toml")
    office.books(
        "A-1,Alder Ltd,2026-11-01,EUR,900",
        "B-1,Birch Ltd,2026-11-01,EUR,1200",
        header="Invoice,Customer,Date,Currency,Total",
    )
    enter(before)
    office.bank(PART, *deposits)
    office.run("match", "--save")
    enter(before + after)
    assert pick(office.json("chase", "--terms", "30")["conflicts"], "trouble") == expected


@pytest.mark.parametrize(("paid", "expected"), [("400.00", []), ("250.00", ["A-2 B-1"]), ("650.00", [])])
def test_only_the_share_that_the_books_lack_may_be_on_another_customer(office, paid, expected):
    second = row("A-2", "Alder Ltd", "250.00")
    office.books(row("A-1", "Alder Ltd", "400.00"), second, birch())
    office.bank("2026-12-14,ALDER LTD,A-1 A-2,650.00,EUR")
    office.run("match", "--save")
    office.books(row("A-1", "Alder Ltd", "400.00", paid="400.00"), second, birch(paid))
    assert pick(office.json("chase")["conflicts"], "invoice_number entered_on") == expected


def test_checking_one_equal_payment_leaves_the_next_to_be_queried(office):
    office.bank(PART)
    office.run("match", "--save")
    office.books(alder("0"), birch("400.00"))
    office.run("match", "--checked", office.deposit_id())
    office.books(alder("0"), birch("400.00"), row("C-1", "Cedar Ltd", "900.00", paid="400.00"))
    assert pick(office.json("chase")["conflicts"], "entered_on") == ["C-1"]


@pytest.mark.parametrize("first_entered", ["0", "200.00"])
def test_a_deposit_that_is_half_entered_is_no_overpayment(office, first_entered):
    first = "2026-12-04,ALDER LTD,A-1,200.00,EUR"
    office.books(alder(first_entered))
    office.bank(first)
    office.run("match", "--booked" if first_entered != "0" else "--accept", f"{office.deposit_id()}=A-1")
    office.books(alder("200.00"))
    office.bank(first, "2026-12-21,ALDER LTD,A-1,800.00,EUR")
    office.run("match", "--save")
    office.books(alder("400.00"))
    assert pick(office.json("summarize")["totals"], "paid overpaid") == ["1000.00 0.00"]


@pytest.mark.parametrize("payer", ["FASTER PAYMENT FROM NORTHGATE HOLDINGS REF", "NORTHGATE HOLDINGS"])
def test_a_payer_is_recalled_whatever_reference_follows_their_name(office, payer):
    first = f"2026-12-02,,{payer} KITCHEN 7780,400.00,EUR"
    office.bank(first)
    office.run("match", "--accept", f"{office.deposit_id()}=A-1")
    office.bank(first, f"2026-12-20,,{payer} ROOF 7781,500.00,EUR")
    assert office.chase() == ["Alder Ltd check", "Birch Ltd friendly"]


def test_a_letters_interest_is_kept_back_once_for_all_its_invoices(office, file):
    def books(paid):
        overdue = [row(number, "Alder Ltd", "1000.00", paid=paid) for number in ("A-1", "A-2")]
        office.books(*overdue, row("A-3", "Alder Ltd", "100.00", due="2027-01-20"))

    file(Path("invoice.toml").read_text() + "[interest]\nrate = 8\n", "invoice.toml")
    books("0")
    office.send("--interest")  # 2,000.00 at 8% for 31 days is 13.59
    books("1010.00")
    assert office.on("01-25").chase("overpaid") == ["6.41"]


def test_an_overpayment_by_two_deposits_stays_while_the_books_catch_up(office):
    office.bank("2026-12-14,ALDER LTD,A-1,600.00,EUR", "2026-12-21,ALDER LTD,A-1,550.00,EUR")
    office.run("match", "--accept", f"{office.deposit_id()}=A-1", "--accept", f"{office.deposit_id(1)}=A-1")
    for paid in ("0", "600.00", "1150.00"):
        office.books(alder(paid))
        assert pick(office.json("summarize")["totals"], "overpaid") == ["150.00"]


@pytest.mark.parametrize(("option", "suffix", "left"), [("--checked", "", "500.00"), ("--accept", "=A-1", "100.00")])
def test_a_larger_sum_in_the_books_may_or_may_not_hold_a_kept_deposit(office, option, suffix, left):
    office.bank(PART)
    office.run("match", "--save")
    office.books(alder("500.00"))
    assert troubles(office) == ["in_larger_sum"]
    office.run("match", option, office.deposit_id() + suffix)
    assert office.chase("next_step to_chase") == [f"friendly {left}"]


def test_a_kept_deposit_in_other_words_on_another_day_is_asked_about(office):
    office.bank(PART)
    office.run("match", "--save")
    office.bank("2026-12-12,FASTER PAYMENT ALDER LIMITED,A-1 88213,400.00,EUR")
    office.run("match", "--save")
    assert office.owed("A-1") == "600.00" and office.chase("why")[0] == "open_deposit"


def test_an_old_statement_is_pointed_out(office):
    office.bank(PART)
    assert "statements end on 2026-12-14" in office.run("chase").err


def test_a_statement_that_cannot_be_read_stops_chasing_and_nothing_else(office):
    Path("bank.csv").write_text("Date,Payer,Amount\n2026-12-14,SECRET,12x.00\n")
    assert [office.tries(command).code for command in ("chase", "remind", "aging")] == [3, 3, 0]


@pytest.mark.parametrize(
    ("paid", "kept", "counted"),
    [
        (50, [(400, 0)], 450),  # other money came first
        (450, [(400, 0)], 450),
        (395, [(400, 0)], 395),  # less a fee
        (200, [(400, 0), (200, 0)], 600),  # the second was entered first
        (500, [(400, 0), (50, 500)], 550),
        (250, [(250, 0), (250, 250)], 500),
        (500, [(400, 0), (500, None)], 900),  # the rise is another deposit's
        (500, [(900, 0)], 1000),  # a part may be in the books, so it never overpays
    ],
)
def test_what_the_books_have_gained_is_explained_by_kept_deposits(paid, kept, counted):
    invoice = Invoice(100_000, paid_cents=paid * 100)
    deposits = [Banked(date(2026, 12, 1 + n), a * 100, b and b * 100) for n, (a, b) in enumerate(kept)]
    assert sum(entry.amount_cents for entry in count_once(invoice, deposits).payments) == counted * 100


def test_a_payment_from_long_before_a_deposit_is_not_that_deposit():
    invoice = Invoice(1000, paid_cents=400, payments=(Entry(400, date(2026, 9, 1)),))
    assert len(count_once(invoice, [Banked(date(2026, 12, 1), 400, 0)]).payments) == 2


@pytest.mark.parametrize(("header", "amounts"), [("Total,Amount Due", "854.88,274.88"), ("Amount Due", "274.88")])
def test_a_deposit_above_the_balance_may_be_in_the_books_already(office, header, amounts):
    office.books(
        f"A-1,Alder Ltd,2026-11-01,2026-12-01,EUR,{amounts}", header=f"No,Client,Date,Due Date,Currency,{header}"
    )
    office.bank("2026-12-14,ALDER LTD,A-1,300.00,EUR")
    office.run("match", "--save")
    assert office.chase("next_step to_chase") == ["check 274.88"]
    assert "on top of what the books show" in office.run("match", "--confirm", stdin="h\n").out
    assert office.chase("next_step to_chase") == ["friendly 274.88"]


@pytest.mark.parametrize(("text", "step"), [("BRENNAN KITCHEN JOB", "check"), ("CITY BUILDERS MERCHANT", "friendly")])
def test_a_deposit_with_a_customers_first_word_stops_their_letter(office, text, step):
    office.books(row("A-1", "Brennan & Sons Builders", "2220.00"))
    office.bank(f"2026-12-14,,{text},1500.00,EUR")
    assert office.chase("next_step") == [step]


def test_the_user_can_name_the_invoices_that_hold_a_deposit(office):
    office.books(row("A-1", "Alder Ltd", "1000.00"), row("A-2", "Alder Ltd", "800.00"))
    office.bank(PART)
    office.run("match", "--save")
    office.books(row("A-1", "Alder Ltd", "1000.00", paid="1000.00"), row("A-2", "Alder Ltd", "800.00", paid="155.00"))
    office.bank(PART, "2026-12-21,A STRANGER,,755.00,EUR")
    assert "type h and its invoices" in office.run("match", "--confirm", stdin="h\nh A-1,A-2\n").out
    assert pick(office.json("match")["deposits"][1]["invoices"], "invoice_number amount") == [
        "A-1 600.00",
        "A-2 155.00",
    ]
    assert office.chase("next_step to_chase") == ["friendly 645.00"]


@pytest.mark.parametrize("total", ["1000.00", "650.00"])
def test_part_payments_keep_their_days_once_the_books_give_one_sum_and_the_last_day(office, total):
    header = "Invoice,Customer,Date,Due Date,Currency,Total,Paid,Date Paid"
    office.books(f"A-1,Alder Ltd,2026-11-01,2026-12-01,EUR,{total},0,", header=header)
    office.bank(PART, "2026-12-28,ALDER LTD,A-1,250.00,EUR")
    office.run("match", "--save")
    office.books(f"A-1,Alder Ltd,2026-11-01,2026-12-01,EUR,{total},650.00,2026-12-29", header=header)
    Path("bank.csv").unlink()
    lines = office.json("statement", "payments_only=true")["entries"]
    assert pick(lines, "date amount") == ["2026-12-14 -400.00", "2026-12-29 -250.00"]


def test_statements_whose_balances_follow_on_repeat_no_deposit(office, file):
    header = "Date,Payer,Reference,Amount,Balance"
    file(f"{header}\n2026-11-29,RENT,,-100.00,900.00\n2026-11-30,ALDER LTD,thanks,500.00,1400.00\n", "bank-11.csv")
    file(f"{header}\n2026-12-01,ALDER LTD,second,500.00,1900.00\n2026-12-02,RENT,,-100.00,1800.00\n", "bank-12.csv")
    assert pick(office.json("match")["totals"], "count received") == ["2 1000.00"]


def test_no_statement_is_written_while_a_kept_deposit_is_queried(office):
    office.bank(PART)
    office.run("match", "--save")
    office.books(row("A-9", "Alder Ltd", "1000.00"))
    assert office.tries("report", "Alder").code == 7 and not list(Path().glob("*.html"))
    office.run("match", "--accept", f"{office.deposit_id()}=A-9")
    assert "Wrote" in office.run("report", "Alder").out


def test_a_second_payment_of_an_invoice_stops_the_letter_until_the_books_hold_it(office):
    header, other = "Invoice,Customer,Date,Due Date,Currency,Total,Paid,Date Paid", "2026-11-01,2026-12-01,EUR"
    office.books(f"A-1,Alder Ltd,{other},500,500,2026-12-02", f"A-2,Alder Ltd,{other},300,0,", header=header)
    office.bank("2026-12-02,ALDER LTD,A-1,500.00,EUR", "2026-12-20,ALDER LTD,A-1,500.00,EUR")
    assert "Another deposit has paid A-1" in office.run("match", "--confirm", stdin="a\n\n").out
    assert office.chase("next_step") == ["check"]
    office.books(f"A-1,Alder Ltd,{other},500,1000,2026-12-20", f"A-2,Alder Ltd,{other},300,0,", header=header)
    office.run("match", "--save")
    assert "€500.00 that you overpaid" in office.run("reminder", "Alder").out


@pytest.mark.parametrize(
    ("options", "paid", "overpaid"),
    [(["--interest"], "1006.79", "0.00"), (["--interest"], "1106.79", "100.00"), ([], "1006.79", "6.79")],
)
def test_interest_that_was_claimed_and_paid_is_not_offered_back(office, file, options, paid, overpaid):
    file(Path("invoice.toml").read_text() + "[interest]\nrate = 8\n", "invoice.toml")
    office.books(row("A-1", "Alder Ltd", "1000.00"), row("A-2", "Alder Ltd", "100.00", due="2027-01-20"))
    office.send(*options)
    office.bank(f"2027-01-05,ALDER LTD,A-1,{paid},EUR")
    office.on("01-25").run("match", "--save")
    assert office.chase("overpaid") == [overpaid]


def test_a_bounce_that_is_corrected_and_paid_again_is_not_queried(office):
    other = row("A-2", "Alder Ltd", "300.00")
    rows = ["2026-12-02,ALDER LTD,A-1,1000.00,EUR", "2026-12-05,ALDER LTD,RETURNED A-1,-1000.00,EUR"]
    rows.append("2026-12-13,ALDER LTD,A-1,1000.00,EUR")
    for count, paid in ((1, "1000.00"), (2, "1000.00"), (3, "0")):
        office.books(alder(paid), other)
        office.bank(*rows[:count])
        office.run("match", "--save")
    office.books(alder("1000.00"), other)
    assert troubles(office) == [] and office.chase("next_step to_chase") == ["friendly 300.00"]


def test_a_payer_who_has_paid_for_a_customer_stops_their_letter_next_time(office):
    office.books(row("A-1", "Alder Ltd", "1000.00"), row("A-2", "Alder Ltd", "907.50"))
    first = "2026-12-02,ATLAS HOLDINGS,A-1,1000.00,EUR"
    office.bank(first)
    office.run("match", "--save")
    office.bank(first, "2026-12-20,ATLAS HOLDINGS,,892.50,EUR")
    assert office.chase("next_step") == ["check"] and "has paid for Alder Ltd before" in office.run("match").out


def test_a_part_repayment_leaves_a_bounce_queried(office):
    office.books(alder("1000.00"))
    rows = ["2026-12-02,ALDER LTD,A-1,1000.00,EUR", "2026-12-05,ALDER LTD,RETURNED A-1,-1000.00,EUR", PART]
    for count in (1, 2, 3):
        office.bank(*rows[:count])
        office.run("match", "--save")
    assert troubles(office) == ["still_in_books"]


def test_a_banks_own_words_are_no_payer_to_recall(office):
    first = "2026-12-02,,AUTOMATED CREDIT ALDER LTD A-1,400.00,EUR"
    office.bank(first)
    office.run("match", "--accept", f"{office.deposit_id()}=A-1")
    office.bank(first, "2026-12-20,,AUTOMATED CREDIT GRANDMA,55.00,EUR")
    assert office.chase("next_step") == ["friendly", "friendly"]
