import email
import email.policy
import re
import socket
import threading
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import pytest

from tests.conftest import pick

dovecot = pytest.importorskip("tests.chasing.dovecot")  # not on Windows
DRAFTS, SENT, PASSWORD = dovecot.DRAFTS, dovecot.SENT, dovecot.PASSWORD
BOOKS = """\
Invoice,Customer,Email,Date,Due Date,Currency,Total,Paid
A-1,Alder,pay@alder.example,2026-11-01,2026-12-01,GBP,100.00,0
B-1,Birch,pay@birch.example,2026-11-01,2026-12-20,GBP,50.00,0
"""
SETTINGS = 'data = "books.csv"\n[letters]\nsender = "Ñu"\nemail = "us@example.org"\nattachments = "pdfs"\n'
_users = (f"user{number}@example.org" for number in count())


@pytest.fixture(scope="module")
def server():
    if not dovecot.is_installed():
        pytest.skip("needs Dovecot 2.3 and openssl")
    with dovecot.running() as running:
        yield running


class Account:
    """What the user does in their mail program."""

    def __init__(self, user, client):
        self.user, self.client = user, client

    def raw(self, folder=DRAFTS):
        self.client.select_folder(folder)
        found = self.client.fetch(self.client.search("ALL"), ["BODY.PEEK[]"])
        return {uid: parts[b"BODY[]"] for uid, parts in found.items()}

    def drafts(self):
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in self.raw().values()]

    def subjects(self):
        return sorted(draft["Subject"].removesuffix(" from Ñu") for draft in self.drafts())

    def take(self, customer):
        [(uid, raw)] = [(uid, raw) for uid, raw in self.raw().items() if f"Dear {customer}".encode() in raw]
        self.client.delete_messages([uid])
        self.client.uid_expunge([uid])
        return raw

    def send(self, raw, day):
        self.client.append(SENT, f"Date: {datetime.fromisoformat(day):%d %b %Y} 09:00 +0000\r\n".encode() + raw)


def as_webmail_saves_it(raw):
    return re.sub(rb"(?m)^(X-|Message-ID).*\n", b"", raw)


@pytest.fixture
def account(server, monkeypatch, file, request):
    user = getattr(request, "param", None) or next(_users)
    for name, value in server.environment(user).items():
        monkeypatch.setenv(name, value)
    file(BOOKS, "books.csv")
    file(SETTINGS, "invoice.toml")
    Path("pdfs").mkdir()
    file(b"%PDF-1.4 \xff\n", "pdfs/A-1.pdf")
    with server.client(user) as client:
        yield Account(user, client)


@pytest.fixture
def remind(invoice):
    def run(day="2027-01-01", *more, code=0):
        ran = invoice("remind", "--mailbox", "--today", day, *more)
        assert ran.code == code and PASSWORD not in ran.out + ran.err, ran.err
        return ran

    return run


@pytest.fixture
def logged(invoice):
    def entries(kind):
        found = invoice("log", "--json", "--today", "2027-06-01").json["entries"]
        return sorted(pick([entry for entry in found if entry["kind"] == kind], "customer date"))

    return entries


@pytest.mark.parametrize("saved", [bytes, as_webmail_saves_it])
def test_from_the_books_to_drafts_to_sent_to_a_firmer_letter(account, remind, logged, saved):
    remind()
    alder, _ = account.drafts()
    assert (alder["To"], alder["Subject"]) == ("pay@alder.example", "Payment reminder: invoice A-1 from Ñu")
    assert [part.get_content() for part in alder.iter_attachments()] == [b"%PDF-1.4 \xff\n"]
    assert all(b"\\Draft" in flags for flags in account.client.get_flags([1, 2]).values())
    account.send(saved(account.take("Alder")), "2027-01-02")
    assert "Recorded 1 reminder found in Sent" in remind("2027-01-04").out
    assert account.subjects() == ["Payment reminder: invoice B-1"]
    remind("2027-01-12")
    assert account.subjects() == ["Payment overdue: invoice A-1", "Payment reminder: invoice B-1"]
    assert b"on 2 January 2027" in account.take("Alder") and logged("sent") == ["Alder 2027-01-02"]
    assert not Path("reminders").exists() and PASSWORD.encode() not in Path("invoice.db").read_bytes()


def test_running_it_again_changes_nothing(account, remind):
    remind()
    before = account.raw()
    assert "Still waiting" in remind("2027-01-02").out and account.raw() == before


def test_a_draft_that_is_merely_gone_is_put_back(account, remind, logged):
    remind()
    account.take("Alder")
    account.send(b"To: pay@alder.example\r\nSubject: Lunch\r\n\r\nx\r\n", "2026-12-31")
    account.send(b"To: pay@birch.example\r\nSubject: Lunch\r\n\r\nx\r\n", "2027-01-01")
    remind("2027-01-02")
    assert len(account.raw()) == 2 and logged("sent") == []


@pytest.mark.parametrize("saved", [bytes, as_webmail_saves_it])
def test_an_edited_draft_is_neither_replaced_nor_doubled(account, remind, file, saved):
    remind()
    edited = saved(account.take("Alder")).replace(b"Kind regards", b"Cheers")
    account.client.append(DRAFTS, edited)
    remind("2027-01-02", "--tone", "firm", "--force")
    assert account.subjects() == ["Payment overdue: invoice B-1", "Payment reminder: invoice A-1"]
    file(BOOKS.replace("100.00,0", "100.00,100").replace("50.00,0", "50.00,50"), "books.csv")
    ran = remind("2027-01-03")
    assert list(account.raw().values()) == [edited]
    assert "Do not send the draft to Alder" in ran.err and "no longer due: the draft to Birch" in ran.out


def test_no_other_message_is_touched(account, remind, file):
    remind()
    Path("invoice.db").unlink()  # those two are now another firm's
    account.client.append(DRAFTS, b"Subject: In the bin\r\n\r\nx\r\n", [b"\\Deleted"])
    account.client.append(DRAFTS, b"Subject: \xff=?x?b?!?=\r\nTo: <<\r\nDate: never\r\n\r\nx\r\n")
    account.send(b"To: pay@alder.example\r\nSubject: Lunch\r\n\r\nx\r\n", "2027-01-01")
    before = account.raw(), account.raw(SENT)
    remind()
    file(BOOKS.replace("100.00,0", "100.00,100").replace("50.00,0", "50.00,50"), "books.csv")
    remind()
    assert (account.raw(), account.raw(SENT)) == before and b"\\Seen" not in account.client.get_flags([1])[1]


def test_a_letter_is_recorded_once(account, remind, logged, invoice):
    remind()
    alder, birch = account.take("Alder"), account.take("Birch")
    for raw in (alder, alder, as_webmail_saves_it(alder), birch):
        account.send(raw, "2027-01-01")
    invoice("sent", "Birch")
    remind("2027-01-02")
    remind("2027-01-03")
    assert logged("sent") == ["Alder 2027-01-01", "Birch 2027-01-01"] and not account.raw()


def test_a_letter_that_reaches_sent_after_it_was_put_back_still_counts(account, remind, logged):
    remind()
    in_the_outbox = account.take("Alder")
    remind("2027-01-02")
    account.send(in_the_outbox, "2027-01-02")
    remind("2027-01-03")
    assert logged("sent") == ["Alder 2027-01-02"] and account.subjects() == ["Payment reminder: invoice B-1"]


def test_drafts_move_from_the_folder_to_the_mailbox(account, remind, logged, invoice):
    invoice("remind")
    remind()
    assert (len(account.raw()), len(logged("draft")), list(Path("reminders").iterdir())) == (2, 2, [])


def test_many_drafts_take_one_connection(account, remind, server, file):
    rows = "".join(f"N-{n},Firm {n},{n}@example.com,2026-11-01,2026-12-01,GBP,9,0\n" for n in range(200))
    file(BOOKS.partition("\n")[0] + "\n" + rows, "books.csv")
    for number in range(200):
        file(b"%PDF", f"pdfs/N-{number}.pdf")
    remind()
    assert [b"application/pdf" in raw for raw in account.raw().values()] == [True] * 200
    assert server.logins(account.user) == 2  # one is the test's


@pytest.mark.parametrize("account", ["small"], indirect=True)
def test_a_full_mailbox_leaves_the_log_true(account, remind, logged, file):
    file(b"%PDF" * 2000, "pdfs/B-1.pdf")
    ran = remind(code=4)
    assert "mailbox is full" in ran.err and "Stored 1 of 2 drafts" in ran.err
    assert logged("draft") == ["Alder 2027-01-01"] and len(account.raw()) == 1


@contextmanager
def cut_off_after(most_bytes, port):
    """A relay to the server that hangs up once the client has sent so much."""

    def copy(source, sink, room):
        with suppress(OSError):
            while room > 0 and (data := source.recv(4096)):
                sink.sendall(data)
                room -= len(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def relay():
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as upstream:
            threading.Thread(target=copy, args=(upstream, client, 2**30), daemon=True).start()
            copy(client, upstream, most_bytes)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield listener.getsockname()[1]


def test_a_dropped_connection_is_finished_by_the_next_run(account, remind, logged, file, server, monkeypatch):
    file(b"%PDF" * 50_000, "pdfs/B-1.pdf")
    url = server.environment(account.user)["INVOICE_CLI_IMAP_URL"]
    with cut_off_after(50_000, server.port) as port, monkeypatch.context() as patch:
        patch.setenv("INVOICE_CLI_IMAP_URL", url.replace(f":{server.port}", f":{port}"))
        assert "dropped the connection" in remind(code=4).err
    assert logged("draft") == ["Alder 2027-01-01"]
    remind()
    assert len(account.raw()) == len(logged("draft")) == 2


@pytest.mark.parametrize(
    ("name", "value", "code", "cause"),
    [
        ("INVOICE_CLI_IMAP_PASSWORD", "wrong", 4, "app password"),
        ("INVOICE_CLI_IMAP_PASSWORD", "wrong", 4, "([AUTHENTICATIONFAILED] Authentication failed.)"),
        ("INVOICE_CLI_IMAP_PASSWORD", "", 2, "needs"),
        ("SSL_CERT_FILE", "absent.pem", 4, "not trusted"),
        ("INVOICE_CLI_IMAP_URL", "imap://me@127.0.0.1:{port}", 2, "over TLS"),
        ("INVOICE_CLI_IMAP_URL", "imaps://me:hunter2@127.0.0.1:{port}", 2, "holds a password"),
    ],
)
def test_a_failure_to_sign_in_records_nothing(account, remind, server, monkeypatch, name, value, code, cause):
    monkeypatch.setenv(name, value.format(port=server.port))
    monkeypatch.setenv("INVOICE_CLI_DEBUG", "1")
    ran = remind(code=code)
    assert cause in ran.err and "hunter2" not in ran.err and not Path("invoice.db").exists()


def test_a_password_with_accents(account, remind, server, monkeypatch):
    monkeypatch.setenv("INVOICE_CLI_IMAP_URL", server.environment("accent")["INVOICE_CLI_IMAP_URL"])
    monkeypatch.setenv("INVOICE_CLI_IMAP_PASSWORD", "pâté")
    assert "Wrote 2 drafts" in remind().out


@pytest.mark.parametrize("name", ["INVOICE_CLI_IMAP_URL", "INVOICE_CLI_IMAP_PASSWORD"])
def test_a_dotenv_must_be_trusted(account, remind, server, monkeypatch, file, name):
    monkeypatch.delenv(name)
    file(f"{name}={server.environment(account.user)[name]}", ".env")
    assert "--env-file" in remind(code=2).err
    assert "Wrote 2 drafts" in remind("2027-01-01", "--env-file", ".env").out


def test_a_chosen_draft_outlasts_a_plain_run(account, remind):
    remind("2027-01-01", "Alder", "--tone", "final")
    remind("2027-01-02")
    assert account.subjects() == ["Final notice: invoice A-1", "Payment reminder: invoice B-1"]


def with_another_subject(raw):
    return re.sub(rb"(?m)^Subject:.*\n( .*\n)*", b"Subject: About that bill\r\n", as_webmail_saves_it(raw))


def to_someone_else(raw):
    return raw.replace(b"pay@alder", b"boss")


def by_webmail_to_someone_else(raw):
    return as_webmail_saves_it(to_someone_else(raw))


@pytest.mark.parametrize("edit", [with_another_subject, to_someone_else, by_webmail_to_someone_else])
@pytest.mark.parametrize("was_the_letter", [True, False])
def test_mail_that_may_be_the_letter_is_a_question(account, remind, logged, invoice, edit, was_the_letter):
    remind()
    account.send(edit(account.take("Alder")), "2027-01-01")
    for day in ("2027-01-02", "2027-01-20"):
        assert "No new draft for Alder" in remind(day).err
        assert logged("sent") == [] and account.subjects() == ["Payment reminder: invoice B-1"]
    if was_the_letter:
        invoice("sent", "Alder", "--today", "2027-01-01")
    remind("2027-01-20", *([] if was_the_letter else ["Alder", "--force"]))
    assert f"Payment {'overdue' if was_the_letter else 'reminder'}: invoice A-1" in account.subjects()


def test_a_draft_that_was_saved_under_another_subject_is_not_doubled(account, remind):
    remind()
    account.client.append(DRAFTS, b"Date: 1 Jan 2027 09:00 +0000\r\n" + with_another_subject(account.take("Alder")))
    assert "No new draft for Alder" in remind("2027-01-02").err and len(account.raw()) == 2


@pytest.mark.parametrize("cell", ["jo@alder.example; pay@alder.example", ""])
def test_a_letter_is_known_whichever_of_their_addresses_it_went_to(account, remind, logged, file, cell):
    file(BOOKS.replace("pay@alder.example", cell), "books.csv")
    remind()
    raw = re.sub(rb"(?m)^To:.*\n", b"", as_webmail_saves_it(account.take("Alder")))
    account.send(b"To: pay@alder.example\r\n" + raw, "2027-01-01")
    remind("2027-01-02")
    assert logged("sent") == ["Alder 2027-01-01"]


def test_two_letters_in_one_day_are_both_recorded_once(account, remind, logged):
    for tone in ("friendly", "final"):
        remind("2027-01-01", "Alder", "--tone", tone)
        account.send(as_webmail_saves_it(account.take("Alder")), "2027-01-01")
    remind("2027-01-02")
    remind("2027-01-03")
    assert logged("sent") == ["Alder 2027-01-01"] * 2


@pytest.mark.parametrize("meanwhile", [["undo"], ["remind", "--mailbox", "--tone", "firm"], ["remind"]])
def test_a_letter_counts_whatever_became_of_its_draft(account, remind, logged, invoice, meanwhile):
    remind()
    still_open = as_webmail_saves_it(account.take("Alder"))
    assert invoice(*meanwhile, "--today", "2027-01-12").code == 0 and not list(Path().glob("reminders/*"))
    account.send(still_open, "2027-01-12")
    remind("2027-01-13")
    assert logged("sent") == ["Alder 2027-01-12"]


def test_an_edited_demand_for_a_paid_invoice_is_named_for_as_long_as_it_is_there(account, remind, file):
    remind()
    account.client.append(DRAFTS, as_webmail_saves_it(account.take("Alder")))
    account.client.append(DRAFTS, b"Subject: =?utf-7?q?+2AA-?=\r\n\r\nx\r\n")
    file(BOOKS.replace("100.00,0", "100.00,100"), "books.csv")
    assert all("Do not send the draft to Alder" in remind(day).err for day in ("2027-01-02", "2027-01-03"))
