"""Which letter is due, day after day."""

from pathlib import Path

import pytest

from tests.chasing.office import HEADER, drafts_in, row

ALDER = row("A-1", "Alder Ltd", "1000.00")


def test_the_tone_goes_by_letters_sent_and_then_the_user_decides(office):
    office.books(row("A-1", "Alder Ltd", "1000.00", issued="2025-01-01", due="2025-02-01"))
    for day, next_day, step in (
        ("01-01", "01-12", "friendly"),
        ("01-12", "01-23", "firm"),
        ("01-23", "02-03", "final"),
    ):
        assert office.on(day).chase("next_step") == [step]
        office.send()
        assert office.chase("next_step next_on last_sent") == [f"wait 2027-{next_day} 2027-{day}"]
    assert office.on("02-02").chase("next_step") == ["wait"]
    assert office.on("02-03").chase("next_step reminders_sent") == ["decide 3"]
    assert "final notice has run out: Alder" in office.run("remind").err and not drafts_in()
    assert [entry["tone"] for entry in office.json("log")["entries"]] == ["friendly", "firm", "final"]


def test_a_draft_is_not_a_sent_letter(office):
    office.run("remind")
    assert office.on("01-20").chase("next_step reminders_sent") == ["friendly 0"] * 2
    office.on("01-02").run("sent", "Birch")
    assert office.chase() == ["Alder Ltd friendly", "Birch Ltd wait"]
    assert "Drafts waiting: Alder Ltd." in office.run("chase").out


def test_a_draft_that_is_sent_after_its_pay_by_date_still_gives_them_their_days(office):
    office.run("remind")
    office.on("01-15").run("sent")
    assert office.chase("next_on") == ["2027-01-26"] * 2


def test_a_new_invoice_neither_restarts_nor_rushes_the_steps(office):
    later = row("A-2", "Alder Ltd", "50.00", due="2027-01-05")
    office.books(ALDER, later)
    office.send()
    assert office.on("01-08").chase("next_step to_chase") == ["wait 1050.00"]
    assert office.on("01-12").chase("next_step") == ["firm"]
    office.send("--tone", "final")
    assert office.on("01-23").chase("next_step") == ["decide"]
    office.books(row("A-1", "Alder Ltd", "1000.00", paid="1000.00"), later)
    assert office.chase("next_step reminders_sent") == ["firm 1"]


def test_a_new_invoice_on_shorter_terms_restarts_nothing(office):
    office.books(ALDER)
    office.send()
    office.books(ALDER, row("A-2", "Alder Ltd", "9.00", issued="2026-11-20", due="2026-11-20"))
    assert office.on("01-12").chase("next_step") == ["firm"]


def test_one_step_covers_every_currency(office):
    office.books(ALDER)
    office.send()
    office.books(ALDER, row("A-2", "Alder Ltd", "50.00", due="2026-12-30").replace("EUR", "USD"))
    assert office.on("01-12").chase("currency next_step") == ["EUR firm", "USD firm"]
    assert office.json("chase", "currency=USD")["customers"][0]["next_step"] == "firm"


def test_naming_a_customer_overrides_the_wait_and_a_tone_does_not(office):
    office.send()
    office.on("01-02").run("remind", "--tone", "final")
    assert not drafts_in()
    office.run("remind", "Alder")
    office.run("remind")
    assert [entry["tone"] for entry in office.json("log", "Alder")["entries"]] == ["friendly", "firm"]
    assert list(drafts_in()) == ["alder-ltd.eml"]


def test_a_reminder_by_telephone_counts_once_a_day(office):
    office.run("sent", "Alder", "Birch")
    assert "already recorded" in office.run("sent", "Alder", "Ltd").err
    assert office.on("01-12").chase("next_step reminders_sent") == ["firm 1"] * 2


@pytest.mark.parametrize("is_copied_back", [False, True])
def test_the_books_own_reminders_count(office, is_copied_back):
    header = HEADER + ",Last Reminder,Reminder Level"
    office.books(ALDER + ",2026-12-28,1", header=header)
    assert office.chase("next_step next_on") == ["wait 2027-01-08"]
    assert office.on("01-08").chase("next_step") == ["firm"]
    office.send()
    if is_copied_back:
        office.books(ALDER + ",2027-01-08,2", header=header)
    assert office.on("01-19").chase("next_step reminders_sent") == ["final 2"]


def test_a_reminder_before_the_due_date_does_not_harden_the_first_letter(office):
    office.books(ALDER + ",2026-11-20,1", header=HEADER + ",Last Reminder,Reminder Level")
    assert office.chase("next_step reminders_sent") == ["friendly 0"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("Alder --hold --disputed", "only one of"),
        ("Alder x --until 2027-02-01", "goes with --hold"),
        ("Alder --hold --until 2026-02-01", "has passed"),
        ("Alder --promised 2026-01-15", "Check the year"),
        ("P-1 --disputed", "Nothing is unpaid"),
        ("Alder " + "x" * 4001, "4,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_slip_in_a_note_records_nothing(office, words, cause):
    office.books(ALDER, row("P-1", "Pine", "5.00", paid="5.00"))
    ran = office.tries("note", *words.split())
    assert ran.code == 2 and cause in ran.err and office.kinds() == []


@pytest.mark.parametrize("command", ["reminder", "log"])
def test_words_that_could_be_an_invoice_or_a_customer_are_not_guessed(office, command):
    office.books(row("INV-0054", "Alder", "10.00"), row("INV-0055", "Studio 54", "10.00"))
    ran = office.tries(command, "54")
    assert ran.code == 7 and "INV-0054 or Studio 54" in ran.err


def test_nothing_goes_out_under_the_minimum(office):
    with Path("invoice.toml").open("a") as settings:
        settings.write("[letters]\nminimum = 800\n")
    office.run("remind")
    assert list(drafts_in()) == ["alder-ltd.eml"] and office.chase("why")[1] == "under_minimum"


def test_a_promise_holds_until_its_day_and_then_tops_the_list(office):
    office.run("note", "Birch", "rang", "them", "--promised", "2027-01-15")
    assert office.on("01-15").chase() == ["Alder Ltd friendly"]
    assert office.json("chase")["held"][0]["until"] == "2027-01-15"
    assert office.on("01-16").chase("customer why broken_promise") == [
        "Birch Ltd broken_promise 2027-01-15",
        "Alder Ltd overdue None",
    ]
    assert office.run("chase", "about=broken_promises").out.startswith("Birch Ltd broke a promise to pay by 15 January")
    office.send()
    assert office.on("01-27").chase("customer") == ["Alder Ltd", "Birch Ltd"]


def test_a_promise_is_not_broken_by_an_invoice_that_fell_due_since(office):
    later = row("A-2", "Alder Ltd", "50.00", due="2027-01-10")
    office.books(ALDER, later)
    office.run("note", "Alder", "--promised", "2027-01-15")
    assert office.on("01-12").chase() == []
    office.books(row("A-1", "Alder Ltd", "1000.00", paid="1000.00"), later)
    assert office.on("01-16").chase("to_chase broken_promise") == ["50.00 None"]


def test_a_hold_on_a_customer_covers_later_invoices_until_it_ends(office):
    office.run("note", "Alder", "--hold", "--until", "2027-02-01")
    office.books(ALDER, row("A-2", "Alder Ltd", "50.00", issued="2027-01-05", due="2027-01-10"))
    assert office.on("02-01").chase() == [] and office.on("02-02").chase("to_chase") == ["1050.00"]


def test_a_dispute_counts_in_every_tool_outlasts_a_promise_and_is_cleared(office):
    office.run("note", "A-1", "--disputed")
    office.run("note", "Alder", "--promised", "2027-01-02")
    assert office.json("summarize")["totals"][0]["disputed"] == "1000.00"
    assert office.on("01-20").chase("customer") == ["Birch Ltd"]
    office.run("note", "Alder", "--clear")
    assert office.chase("customer broken_promise") == ["Alder Ltd None", "Birch Ltd None"]
    assert office.on("01-19").chase("customer") == ["Birch Ltd"]
    office.on("01-20").run("undo")
    assert office.chase("customer") == ["Birch Ltd"]


def test_one_invoice_is_not_cleared_out_of_a_hold_on_its_customer(office):
    office.run("note", "Alder", "--hold")
    ran = office.tries("note", "A-1", "--clear")
    assert ran.code == 2 and "all of Alder Ltd's account" in ran.err and office.kinds() == ["hold"]


def test_a_note_in_the_books_stops_the_letter_until_it_is_read(office):
    office.books(row("A-1", "Alder Ltd", "1000.00", notes="先方と相談中"))
    assert office.chase("next_step why") == ["check unread_note"] and "先方と相談中" in office.run("chase").out
    office.run("remind", "Alder")
    assert not drafts_in() and office.tries("reminder", "Alder").code == 7
    assert "先方と相談中" in office.run("note", "Alder", "--clear").out
    assert office.on("03-01").chase("next_step") == ["friendly"]
    office.books(row("A-1", "Alder Ltd", "1000.00", notes="NO reclamar"))
    assert office.chase("next_step") == ["check"]


def test_text_that_stands_on_most_rows_is_no_note(office):
    rows = [row(f"INV-{n}", f"Firm{n}", "10.00", notes=f"Thank you. Please quote INV-{n}") for n in range(3)]
    office.books(*rows, row("INV-9", "Other", "10.00", notes="Ring first"))
    assert office.chase("next_step") == ["friendly"] * 3 + ["check"]


def test_a_note_on_all_of_one_customers_rows_is_a_note_even_if_they_are_most_rows(office):
    office.books(*(row(f"A-{n}", "Alder", "10.00", notes="Owner died") for n in range(3)), row("B-1", "Birch", "10.00"))
    assert office.chase() == ["Alder check", "Birch friendly"]


def test_boilerplate_is_asked_about_once_and_then_stops_no_letter(office):
    rows = [row(f"INV-{n}", f"Firm{n}", "10.00", notes=f"Thank you. Please quote INV-{n}") for n in range(3)]
    other = row("INV-9", "Other", "10.00", notes="Thank you. Please quote INV-9. Ring first")
    settled = [row(f"P-{n}", "Prompt", "10.00", paid="10.00") for n in range(3)]
    office.books(*rows, other, *settled)
    assert office.chase("next_step") == ["check"] * 4 and "--boilerplate" in office.run("chase").out
    assert "Please quote INV-0" in office.run("note", "INV-0", "--boilerplate").out
    office.books(*rows[1:], other)
    assert office.on("06-01").chase("next_step") == ["friendly"] * 2 + ["check"]
    assert office.json("log")["entries"][0]["fits_the_books"]
    office.run("undo")
    assert office.chase("next_step") == ["check"] * 3


@pytest.mark.parametrize("words", [["Alder"], ["B-1"], ["A-1", "--clear"]])
def test_boilerplate_is_the_note_of_one_invoice(office, words):
    office.books(row("A-1", "Alder", "10.00", notes="Owner died"), row("B-1", "Birch", "10.00"))
    assert office.tries("note", *words, "--boilerplate").code == 2 and office.kinds() == []


@pytest.mark.parametrize("change", ["paid", "disputed", "too late"])
def test_a_draft_that_is_out_of_date_is_recorded_and_named(office, change):
    office.run("remind", "Alder", "--pay-within-days", "1")
    office.run("remind")
    if change == "paid":
        office.books(row("A-1", "Alder Ltd", "1000.00", paid="1.00"), row("B-1", "Birch Ltd", "740.00"))
    elif change == "disputed":
        office.run("note", "A-1", "--disputed")
    ran = office.on("01-03" if change == "too late" else "01-02").run("sent")
    assert "Recorded 2 reminders" in ran.out and "Alder Ltd had gone out of date" in ran.err and "Birch" not in ran.err


def test_an_invoice_that_fell_due_since_leaves_a_draft_true(office):
    later = row("A-2", "Alder Ltd", "50.00", due="2027-01-01")
    office.books(ALDER, later, later.replace("A-2", "A-3").replace("EUR", "USD"))
    office.run("remind")
    assert office.on("01-02").run("sent").err.count("out of date") == 0 and office.kinds() == ["sent"]


def test_a_draft_from_other_books_is_recorded(office, file):
    office.run("remind", "--data", file(f"{HEADER}\n{row('Y-1', 'Yew', '5.00')}\n", "other.csv"))
    assert "Recorded 1 reminder" in office.run("sent").out


def test_when_they_were_last_chased_is_known_after_they_have_paid(office):
    office.send()
    office.on("01-12").send("Alder")
    office.books(row("A-1", "Alder Ltd", "1000.00", paid="1000.00"))
    answer = office.on("03-01").run("chase", "Alder", "about=last_chased").out
    assert answer == "You last chased Alder Ltd on 12 January 2027 (2 reminders in all).\n"


def test_who_has_not_been_chased_yet(office):
    office.send("Alder")
    assert office.run("chase", "about=not_chased").out.startswith("Overdue, and not yet reminded: Birch Ltd (")


def test_a_model_learns_the_dates_but_never_a_note(office, service, provider):
    office.send()
    office.run("note", "Alder", "secret-one", "--promised", "2027-01-05")
    office.run("note", "B-1", "secret-two", "--hold")
    calls = [("chase", {}), ("chase", {"customer": "Birch"}), ("get_invoice", {"invoice_number": "B-1"})]
    service.script(calls, "Anything else?")
    office.on("01-06").run("ask", "Who broke a promise?")
    sent = b"".join(request.raw for request in service.requests)
    assert b"2027-01-05" in sent and b"reminders_sent" in sent and b"secret" not in sent
    assert "secret-one" in office.run("chase").out and "secret-two" in office.run("chase").out


def test_an_invoice_that_was_paid_less_a_credit_note_does_not_harden_the_next_letter(office):
    credit = row("C-1", "Alder Ltd", "-240.00")
    office.books(row("A-1", "Alder Ltd", "1000.00"), credit)
    office.send()
    office.books(
        row("A-1", "Alder Ltd", "1000.00", paid="760.00"), credit, row("A-2", "Alder Ltd", "90.00", "2027-01-15")
    )
    assert office.on("01-20").chase("next_step to_chase") == ["friendly 90.00"]


def test_a_note_in_the_list_of_customers_is_never_boilerplate(office, file):
    office.books(*(row(f"A-{number}", "Alder Ltd", "100.00") for number in range(3)))
    file("Customer,Email,Notes\nAlder Ltd,ap@alder.example,In administration\n", "customers.csv")
    file('version = 2\ndata = ["books.csv", "customers.csv"]\n', "invoice.toml")
    assert office.chase("next_step why") == ["check unread_note"]


def test_an_opening_balance_is_chased_and_held_like_an_invoice_but_is_no_sale(office, file):
    header = "Invoice,Customer,Type,Date,Due Date,Currency,Tax,Total,Paid"
    days = "2026-10-01,2026-10-31,EUR"
    office.books(f"A-1,Alder,Opening,{days},,500,0", f"A-2,Birch,Invoice,{days},20,120,0", header=header)
    file('version = 2\ndata = ["books.csv"]\n[statuses]\nOpening = "opening"\n', "invoice.toml")
    [totals] = office.json("summarize")["totals"]
    assert [totals[name] for name in ("count", "average_invoice", "tax", "net")] == [1, "120.00", "20.00", "620.00"]
    assert [(line["kind"], line["amount"]) for line in office.json("statement", "Alder")["entries"]] == [
        ("debit", "500.00")
    ]
    assert "left to pay" not in office.run("reminder", "Alder").out
    office.run("note", "Alder", "--disputed")
    assert office.chase("customer") == ["Birch"]


def test_a_named_draft_that_is_out_of_date_is_named_too(office):
    office.run("remind")
    office.books(row("A-1", "Alder Ltd", "1000.00", paid="1000.00"))
    assert "had gone out of date" in office.run("sent", "Alder").err


def test_a_promise_on_a_disputed_invoice_says_that_it_stays_held(office):
    office.run("note", "A-1", "--disputed")
    assert "lifts no dispute or hold, as on A-1" in office.run("note", "A-1", "--promised", "2027-01-15").err


def test_the_text_given_with_boilerplate_is_a_note_too(office):
    office.books(row("A-1", "Alder Ltd", "1000.00", notes="Thank you"))
    office.run("note", "A-1", "spoke to them", "--boilerplate")
    assert "spoke to them" in office.run("chase").out
