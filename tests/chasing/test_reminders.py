import email
import email.policy
from pathlib import Path
from typing import get_args

import pytest

from invoice_cli import language
from invoice_cli.ledger.history import Tone
from tests.chasing.books import LETTERS, STORE, TABLE, record


def drafts(folder="drafts"):
    return {
        path.name: email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        for path in sorted(Path(folder).iterdir())
    }


def test_a_letter_lists_what_is_late_and_nothing_else(tool):
    letter = tool("reminder Alder", STORE)
    assert letter["subject"] == "Payment reminder: invoice A-1"
    for line in (
        "- A-1, dated 1 June 2026, due 20 December 2026: €600.00 (left to pay of €1,000.00)",
        "- Credit note AC-1: -€150.00",
        "Total to pay: €450.00",
        "by 11 January 2027",
    ):
        assert line in letter["body"]
    assert not any(left_out in letter["body"] for left_out in ("A-2", "A-3", "secret"))


def test_the_first_letter_is_friendly_however_late_unless_told(tool):
    store = {"A-1": record("Alder", 100, "2026-06-02")}
    assert [tool(f"reminder {words}", store)["tone"] for words in ("Alder", "A-1 tone=firm")] == ["friendly", "firm"]


def test_a_later_letter_names_the_earlier_ones_and_a_broken_promise(invoice, tool, file):
    books = ["--data", file({"A-1": record("Alder", 100, "2026-10-01")})]
    for day in ("2026-11-01", "2026-12-01"):
        assert invoice("sent", "Alder", "--today", day, *books).code == 0
    invoice("note", "Alder", "--promised", "2026-12-20", "--today", "2026-12-02", *books)
    letter = " ".join(tool("reminder Alder", books[1])["body"].split())
    assert (
        "on 1 November 2026 and 1 December 2026 about your overdue account. You promised payment by 20 December 2026"
        in letter
    )


@pytest.mark.parametrize("who", ["Alder", "A-2"])
def test_an_unread_note_stops_a_letter_and_is_not_quoted(tool, who):
    store = {"A-1": record("Alder", 100, "2026-10-01", notes="secret"), "A-2": record("Alder", 100, "2026-10-01")}
    result = tool(f"reminder {who}", store)
    assert (result["error"], result["why"]) == ("nothing_to_chase", "unread_note") and "secret" not in str(result)


@pytest.mark.parametrize("code", language.CODES)
def test_each_language_has_four_different_letters(tool, file, code):
    file("[interest]\nrate = 0", "invoice.toml")
    bodies = {tool(f"reminder Birch language={code} tone={tone}", STORE)["body"] for tone in get_args(Tone)}
    total = "€300.00 + US$40.00" if code == "en" else "300,00\u00a0€ + 40,00\u00a0"
    assert len(bodies) == 4 and all(total in body and "{" not in body for body in bodies)


@pytest.mark.parametrize(
    ("currency", "written"), [("GBP", "£7,136.40"), ("JPY", "JP¥713,640"), ("KWD", "KWD\u00a0713.640")]
)
def test_a_letter_gives_what_is_needed_to_pay(tool, file, currency, written):
    file(LETTERS, "invoice.toml")
    letter = tool("reminder Ash", {"A-1": record("Ash", 713640, "2026-12-20", currency=currency, order_number="PO-7")})
    assert letter["subject"] == "Payment reminder: invoice A-1 from Estudio Ñu"
    assert f"- A-1, dated 1 June 2026, your order PO-7, due 20 December 2026: {written}\n" in letter["body"]


def test_interest_is_claimed_apart_and_only_on_what_is_asked_for(tool, file):
    file('[interest]\nlaw = "UK"', "invoice.toml")
    store = {
        "A-1": record("Ash", 10000, "2026-11-01", currency="GBP"),
        "A-2": record("Ash", 400000, "2026-12-02", currency="GBP"),
        "A-3": record("Ash", 400000, "2026-12-02", currency="GBP", chasing="disputed"),
        "C-1": record("Ash", 45000, None, currency="GBP", type="credit_note"),
    }
    assert "nterest" not in tool("reminder Ash", store)["body"]
    letter = tool("reminder Ash interest=true", store)
    assert letter["claims"] == [{"currency": "GBP", "interest": "35.25", "fee": "70.00", "to_pay": "3755.25"}]
    assert [line for line in letter["body"].splitlines() if "£" in line][3:] == [
        "Overdue: £3,650.00",
        "Interest for late payment: £35.25",
        "- A-2, 3 Dec 2026 – 1 Jan 2027: £3,650.00 × 11.75% × 30/365",
        "Compensation for recovery costs: £70.00",
        "- A-2: £70.00",
        "Total to pay: £3,755.25",
    ]


def test_interest_is_never_left_out_in_silence(tool, file):
    assert tool("reminder Acme tone=before_action")["error"] == "rate_needed"
    file('[letters]\ntemplate = "mine.txt"\n[interest]\nrate = 8', "invoice.toml")
    file("Hi! $invoices", "mine.txt")
    assert "$total_line" in tool("reminder Acme interest=true")["message"]


def test_the_letter_before_action_has_both_addresses_and_a_model_has_neither(invoice, file, service):
    file(LETTERS + "[interest]\nrate = 8", "invoice.toml")
    table = TABLE.replace("Notes", "Billing Address").replace("secret grudge", '"9 Secret Row\nLeeds"')
    call = {"customer": "Alder", "tone": "before_action"}
    service.script([("reminder", call)], [("reminder", call | {"answer_in": "en"})])
    ran = invoice("ask", "Write to Alder", "--data", file(table))
    assert "Estudio Ñu\n1 Mill Lane\n\nAlder\n9 Secret Row" in ran.out and "by 15 January 2027" in ran.out
    sent = str([request.body for request in service.requests if request.method == "POST"])
    assert "Interest for late payment" in sent and "Mill Lane" not in sent and "Secret" not in sent


@pytest.mark.parametrize(
    ("who", "why"), [("Cedar", "credit covers"), ("Elm", "E-1 (on hold)"), ("A-3", "disputed"), ("A-2", "Nothing is")]
)
def test_what_is_held_or_not_due_is_never_dunned(tool, who, why):
    result = tool(f"reminder {who}", STORE)
    assert result["error"] == "nothing_to_chase" and why in result["message"]


@pytest.mark.parametrize(("message", "ok"), [("Thanks.", True), ("Add 5 EUR.", False), ("Pay two hundred.", False)])
def test_a_paragraph_may_be_added_if_it_has_no_figure(invoice, message, ok):
    ran = invoice("reminder", "Acme", f"message={message}")
    assert (ran.code, message in ran.out) == ((0, True) if ok else (7, False))


def test_remind_writes_a_draft_for_each_customer(invoice, file):
    file(LETTERS, "invoice.toml")
    ran = invoice("remind", "--out", "drafts", "--data", file(TABLE))
    assert ran.code == 0 and "no email address for Birch" in ran.err
    alder, birch = drafts().values()
    assert (alder["To"], alder["From"], alder["X-Unsent"]) == (
        "secret@example.com",
        "Estudio Ñu <accounts@example.org>",
        "1",
    )
    body = alder.get_content().replace("\r\n", "\n")
    assert "by 8 January 2027" in body and body.endswith("Kind regards,\n\nAccounts\nPhone 555-0100\n")
    assert "IBAN XX00 1234" in body and "grudge" not in body
    assert birch["To"] is None and birch["Subject"] == "Rappel de paiement : facture B-1 (Estudio Ñu)"
    assert "Total à régler\u00a0: 50,00\u00a0€" in birch.get_content() and not alder.defects


def test_remind_overwrites_nothing_unasked(invoice, file):
    command = ["remind", "--out", "drafts", "--data", file(STORE)]
    Path("drafts").mkdir()
    edited = file("edited", "drafts/birch.eml")
    ran = invoice(*command)
    assert (ran.code, list(drafts()), edited.read_text()) == (2, ["birch.eml"], "edited") and "--force" in ran.err
    assert invoice(*command, "--force").code == 0 and list(drafts()) == ["alder.eml", "birch.eml", "damson.eml"]


def test_an_unwritable_folder_gets_a_message_and_no_file(invoice, file, tmp_path):
    ran = invoice("remind", "--out", file("", "taken") / "drafts")
    assert ran.code == 1 and "Nothing can be written" in ran.err and [p.name for p in tmp_path.iterdir()] == ["taken"]


def test_users_text_stays_text_in_headers_and_file_names(invoice, file):
    names = ["../../x", "..\\y", "CON", "💶", "A\r\nBcc: b@example.com"]
    store = {f"=?utf-8?q?=0A?= {n}\nBcc: x": record(name, 100, "2026-12-20") for n, name in enumerate(names)}
    assert invoice("remind", "--out", "drafts", "--data", file(store)).code == 0
    written = drafts()
    assert len(written) == 5 and {"customer-con.eml", "customer.eml", "x.eml"} <= written.keys()
    for draft in written.values():
        assert draft["Bcc"] is None and "=?utf-8?q?=0A?=" in draft["Subject"]


def test_a_users_own_template(invoice, tool, file):
    file('version = 1\n[letters]\ntemplate = "mine.txt"', "invoice.toml")
    file("Subject: $customer owes $total\n\nHi!\n$invoices\nA $5 fee applies after $pay_by.", "mine.txt")
    letter = tool("reminder Damson", STORE)
    assert letter["subject"] == "Damson owes €80.00"
    assert letter["body"].startswith("Hi!\n- D-1, ") and letter["body"].endswith(
        "A $5 fee applies after 11 January 2027."
    )
    file("$invoices $totl", "mine.txt")
    ran = invoice("reminder", "Acme")
    assert ran.code == 2 and "Did you mean total?" in ran.err


@pytest.mark.parametrize(
    ("name", "start", "size"), [("mine.txt", "$total", 64_000), (".env", "#", 2**20), ("invoice.toml", "#", 2**22)]
)
def test_a_file_that_is_too_large_is_refused_and_not_cut(invoice, file, name, start, size):
    file('[letters]\ntemplate = "mine.txt"', "invoice.toml")
    file("$total", "mine.txt")
    file(start + "x" * size, name)
    ran = invoice("remind")
    assert ran.code == 2 and f"{name} cannot be read: it is over" in ran.err


def test_a_slip_in_the_letter_settings_is_named(invoice, file):
    file('version = 1\n[letters]\nsignatur = "x"', "invoice.toml")
    ran = invoice("remind")
    assert ran.code == 2 and "signatur" in ran.err


def test_credit_is_not_deducted_from_each_invoice_in_turn(tool):
    def totals(credit):
        store = {"X-1": record("Ann", 1000, "2026-12-01"), "X-2": record("Ann", 200, "2026-12-05")}
        store["C-1"] = record("Ann", credit, None, type="credit_note")
        return [tool(f"reminder {number}", store)["totals"][0]["to_chase"] for number in ("X-1", "X-2")]

    assert (totals(100), totals(300)) == (["10.00", "2.00"], ["9.00", "2.00"])


def test_a_debt_with_no_customer_is_named(invoice, file):
    ran = invoice("remind", "--data", file("No,Client,Due Date,Total,Paid\nN-1,,2026-01-01,9,0\nN-2,A,2026-01-01,5,5"))
    assert "No draft was written" in ran.out and "No draft for N-1" in ran.err


@pytest.mark.parametrize("command", [["ask", "Remind Alder"], ["chat"]])
def test_nothing_of_the_letterhead_reaches_a_model(invoice, file, service, provider, command):
    more = '[letters]\ntemplate = "mine.txt"\ncc = "secret@example.org"\nattachments = "secrets"'
    file(LETTERS.replace("[letters]", more), "invoice.toml")
    file("Subject: $sender, $payment_details, sort code 99-88\n\n$invoices\n$payment\n$signature", "mine.txt")
    call = {"customer": "Alder"}
    service.script([("reminder", call)], [("reminder", call | {"answer_in": "en"})])
    ran = invoice(*command, "--data", file(TABLE), stdin="Remind Alder\nAnd again\n")
    sent = str([request.body for request in service.requests if request.method == "POST"])
    assert "IBAN XX00" in ran.out and "[payment details]" in sent and ("And again" in sent) == (command == ["chat"])
    assert not [secret for secret in ("IBAN", "99-88", "Estudio", "555-0100", "secret") if secret in sent]


def test_drafts_from_other_books_in_another_folder_are_left_alone(invoice, file):
    invoice("remind", "--out", "first", "--data", file({"X-1": record("Ash", 100, "2026-12-01")}, "a.json"))
    ran = invoice("remind", "--out", "second", "--data", file({"Y-1": record("Yew", 100, "2026-12-01")}, "b.json"))
    assert (list(drafts("first")), list(drafts("second"))) == (["ash.eml"], ["yew.eml"]) and "ash" not in ran.out


@pytest.mark.parametrize(
    ("option", "words"),
    [(["--tone", "before_action"], "by 3 February"), (["--interest"], "Interest"), (["--language", "de"], "Zu zahlen")],
)
def test_a_chosen_draft_is_kept_up_to_date_as_it_was_chosen(invoice, file, option, words):
    file('data = "invoices.csv"\n[interest]\nrate = 8', "invoice.toml")
    file(TABLE.replace("secret grudge", ""))
    invoice("remind", "Alder", *option)
    file(TABLE.replace("secret grudge", "").replace("secret@", "new@"))
    for more, is_kept in (([], True), (["--force"], False)):
        invoice("remind", "--today", "2027-01-20", *more)
        draft = drafts("reminders")["alder.eml"]
        assert draft["To"] == "new@example.com" and (words in draft.get_content()) == is_kept


def test_nothing_goes_out_under_the_minimum_even_by_name(invoice, tool, file):
    file("[letters]\nminimum = 20", "invoice.toml")
    books = file({"A-1": record("Ash", 500, "2026-12-01")})
    assert tool("reminder Ash", books)["why"] == "under_minimum"
    assert "less than the minimum" in invoice("remind", "Ash", "--data", books).err and not Path("reminders").exists()


@pytest.mark.parametrize("day", ["2026-11-01", "2026-12-30", None])
def test_neither_a_letter_nor_late_interest_claims_on_what_was_credited(tool, file, day):
    file('[interest]\nlaw = "UK"', "invoice.toml")
    credits = [{"date": day, "amount_cents": 110000}]
    store = {"A-1": record("Ash", 146500, "2026-12-02", currency="GBP", credits=credits)}
    [claim] = tool("reminder Ash interest=true", store)["claims"]
    for result in (claim, tool("late_interest A-1", store), tool("late_interest Ash", store)):
        assert (result["interest"], result["fee"]) == ("3.53", "40.00")  # 365 * 11.75% * 30/365
    assert claim["to_pay"] == "408.53"


def test_a_draft_that_was_sent_but_not_recorded_can_still_be(invoice, file):
    books = ["--data", file({"A-1": record("Ash", 100, "2026-12-01")})]
    invoice("remind", *books)
    assert "invoice sent NAME --today 2027-01-01" in invoice("remind", "--today", "2027-01-12", *books).err
    invoice("sent", "Ash", "--today", "2027-01-01", *books)
    invoice("remind", "--today", "2027-01-12", *books)
    assert drafts("reminders")["ash.eml"]["Subject"] == "Payment overdue: invoice A-1"


def test_an_edited_draft_that_is_out_of_date_is_not_offered_for_sending(invoice, file):
    books = ["--data", file({"A-1": record("Ash", 100, "2026-12-01")})]
    invoice("remind", *books)
    file(Path("reminders/ash.eml").read_bytes() + b"PS", "reminders/ash.eml")
    ran = invoice("remind", "--today", "2027-01-12", *books)
    assert ran.out == "No draft was written.\n" and "Do not send reminders/ash.eml" in ran.err and "--force" in ran.err


@pytest.mark.parametrize("setting", ['template_text = "Pay $total"', 'interest = { law = "UK" }', "unknown_names = []"])
def test_a_setting_that_would_do_nothing_is_refused(invoice, file, setting):
    file(f"[letters]\n{setting}", "invoice.toml")
    ran = invoice("remind")
    assert ran.code == 2 and f"unknown field `{setting.split()[0]}`" in ran.err


def test_a_language_for_no_one_customer_is_named(invoice, file):
    file('[letters.languages]\n"Acmee Ltd" = "es"\nAsh = "de"\nacme = "fr"', "invoice.toml")
    store = {name: record(name, 100, "2026-12-01") for name in ("Acme Ltd", "Ash Farm", "Ash Mill")}
    notes = invoice("remind", "--data", file(store)).err
    assert "No one customer fits Acmee Ltd, Ash under [letters.languages]" in notes
