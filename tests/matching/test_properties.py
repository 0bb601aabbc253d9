"""What holds for any books and statement. Few amounts, names and days are drawn, so that they collide."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from invoice_cli.ledger.records import Entry
from tests.matching import simulation
from tests.matching.cases import bill, deposit, matched

AMOUNTS = st.sampled_from([100, 200, 300, 295, 400, 600])
DAYS = st.sampled_from(["09-20", "10-01", "10-03", "10-12", "11-01"])
NAMES = ["Acme Corp", "Beta Ltd"]
HELD = st.one_of(
    st.just({}),
    st.just({"paid": None}),
    st.fixed_dictionaries({"paid": AMOUNTS}),
    st.fixed_dictionaries({"payments": st.lists(st.tuples(DAYS, AMOUNTS), min_size=1, max_size=2)}),
)
NUMBERS = st.lists(st.sampled_from(["INV-101", "INV-102", "inv103", "104", "105"]), max_size=2).map(" ".join)
PAYERS = st.sampled_from([*NAMES, *NAMES, "", "A Stranger"])
ENTRIES = st.lists(
    st.one_of(
        st.builds(deposit, AMOUNTS, PAYERS, NUMBERS, on=DAYS),
        st.builds(deposit, AMOUNTS, st.sampled_from(NAMES), NUMBERS, on=DAYS),
        st.builds(deposit, st.just(-200), PAYERS, NUMBERS, on=DAYS, is_return=st.booleans()),
    ),
    max_size=8,
)


@st.composite
def books(draw):
    rows = draw(st.lists(st.tuples(AMOUNTS, st.sampled_from(NAMES), HELD), min_size=1, max_size=5))
    return [bill(f"INV-{number}", total, name, **held) for number, (total, name, held) in enumerate(rows, 101)]


def new_payments(matches, verdicts):
    return [
        (allocation.invoice.invoice_number, Entry(allocation.amount, match.deposit.date))
        for match in matches.deposits
        if match.verdict in verdicts
        for allocation in match.allocations
    ]


@settings(max_examples=200)
@given(books(), ENTRIES, st.randoms(use_true_random=False))
def test_row_order_changes_nothing(invoices, entries, chance):
    shuffled = matched(chance.sample(invoices, len(invoices)), *chance.sample(entries, len(entries)))
    assert shuffled == matched(invoices, *entries)


@settings(max_examples=200)
@given(books(), ENTRIES)
def test_allocations_pass_neither_the_deposit_nor_the_balance(invoices, entries):
    matches = matched(invoices, *entries)
    assert len(matches.deposits) == sum(entry.amount > 0 for entry in entries)
    for match in matches.deposits:
        assert match.reason and match.unallocated >= 0
        assert bool(match.allocations) == (match.verdict != "unmatched")
    added, held = Counter(), Counter()
    for totals, verdicts in ((added, ("certain", "likely")), (held, ("recorded",))):
        for number, payment in new_payments(matches, verdicts):
            assert payment.amount_cents > 0
            totals[number] += payment.amount_cents
    for invoice in invoices:
        paid = invoice.paid_cents or 0
        assert added[invoice.invoice_number] <= max(0, invoice.total_cents - paid)
        assert held[invoice.invoice_number] <= paid


@settings(max_examples=300)
@given(books(), ENTRIES)
def test_with_the_certain_payments_entered_nothing_new_is_certain(invoices, entries):
    certain = new_payments(matched(invoices, *entries), ("certain",))
    entered = []
    for invoice in invoices:
        added = tuple(payment for number, payment in certain if number == invoice.invoice_number)
        entered.append(replace(invoice, payments=invoice.all_payments() + added) if added else invoice)
    assert new_payments(matched(entered, *entries), ("certain",)) == []


def test_simulated_businesses_get_no_wrong_certain():
    score = simulation.score(range(60))
    assert score["wrong certain"] == 0
    assert score["placed"] >= 0.98 * score["can be told"] > 2000
