"""Books of many shapes: those that are read with no question, and those that get one which its choices settle."""

# ruff: noqa: E501
# A case reads best on one line.

import re
import shlex
from pathlib import Path

import pytest

from tests.reading.shapes import figures, write_books

HEAD = "Invoice,Customer,Date,Due Date,Total"
A, B = "A-1,Alder,2026-10-01,2026-10-31,1000", "A-2,Birch,2026-11-02,2027-02-01,500"
INVOICES = f"[Invoices] {HEAD} / {A} / {B}"
WITH_PAID = f"[Invoices] {HEAD},Paid / {A},400 / {B},0"
PAYMENTS = "[Payments] Date,Invoice,Amount"
BANK = "[seen.csv] invoice_number,payment_date,payment_amount,currency,payer,bank_reference"

READ = [
    # Headers in seven languages, and as systems write them
    ("Rechnungsnr.;Kunde;Rechnungsdatum;Fällig am;Netto;MwSt.;Brutto;Bezahlt am / 1;A;14.10.2026;13.11.2026;100,00;19,00;119,00; / 2;B;15.10.2026;14.11.2026;50;9,5;59,5;20.10.2026", "outstanding=119 overdue=119 tax=28.50"),
    ("RE-Nr;Debitor;Belegdatum;Fälligkeit;Rechnungsbetrag;Offener Betrag;Mahnstufe / 1;A;14.10.2026;13.11.2026;1.190,00;190,00;2", "paid=1000 overdue=190"),
    ("N. fattura;Cliente;Data;Scadenza;Imponibile;IVA;Totale;Incassato;Stato / 1;A;14/10/2026;13/11/2026;100;22;122;22;Scaduta", "overdue=100 tax=22"),
    ("Factuurnummer;Debiteur;Factuurdatum;Vervaldatum;Bedrag excl. btw;Btw;Bedrag incl. btw;Betaald / 1;A;14-10-2026;13-11-2026;100;21;121;nee", "overdue=121 base=100"),
    ("N° pièce;Tiers;Date;Date d'échéance;Total HT;TVA;Total TTC;Reste dû;Mode de règlement / F1;A;14/10/2026;13/11/2026;100;20;120;20;Virement", "paid=100 overdue=20"),
    ("Facture;Client;Montant TTC;Montant réglé;Solde dû / F1;A;120;20;100", "paid=20 outstanding=100"),
    ("Facture;Client;Montant dû;Date de paiement / F1;A;120; / F2;A;30;14/10/2026", "outstanding=120"),
    ("nr_nf;nm_cliente;dt_emissao;dt_vencto;vl_total;vl_pago;dt_pagto / 1;A;14/10/2026;13/11/2026;100,00;40,00;20/10/2026", "overdue=60"),
    ("NUM_FRA;COD_CLI;F_EMISION;F_VTO;IMP_TOTAL;IMP_PDTE;FORMA_PAGO / 1;7;14/10/2026;13/11/2026;100,00;40,00;Transferencia", "overdue=40"),
    ("INVNO,CUSTNAME,INVDATE,DUEDATE,INVAMT,AMTPAID / 1,A,2026-10-14,2026-11-13,100,40", "overdue=60"),
    ("invoiceId,customerName,issuedAt,dueAt,totalCents,paidCents / 1,A,2026-10-14,2026-11-13,10000,4000", "overdue=60"),
    ("Client,Date sent,Due,Fee,Paid? / A,2026-10-14,2026-11-13,100,No / B,2026-10-14,2026-11-13,50,Yes", "overdue=100"),
    ("Invoice,Client,Amount,,Paid, / ,,Net,Gross,Amount,Date / 1,A,100,120,20,2026-11-01", "outstanding=100"),
    ("client,date,total / A,2026-10-14,100", "invoiced=100"),
    ("invoice_id,invoice_code,total,paid,payment_fee,valida / 5001,INV1,100,40,2,True", "outstanding=60"),
    ("No,Invoiced,Due?,Amount,Payment,Paid / 1,2026-10-01,no,100,Net 30,0", "overdue=100"),
    ("No,Payment,Received,Total / 1,Cheque,40,100", "outstanding=60"),
    ("No,Total,Paid,Balance / 1,100,0,40", "paid=60"),
    ("No,Total,Paid,Running Balance / 3,100,0,700 / 2,400,0,600 / 1,500,300,200", "outstanding=700"),
    ("No,Total,VAT,Total w/ VAT / 1,1000,200,1200 / 2,500,100,600", "invoiced=1800 base=1500"),
    ("No,Currency,Net,Total,VAT,VAT (GBP) / 1,USD,1000,1200,200,160", "tax=200"),
    ("No,Net,VAT,Total Due,Amount Paid / 1,1000,200,1200,1200 / 2,500,100,600,100", "outstanding=500"),
    (f"Sr,{HEAD},Paid / 1,{A},0 / 2,{B},0 / 3,A-3,Cedar,2026-11-03,2027-02-01,7,0", "outstanding=1507"),
    (f"{HEAD},Paid / 1001,Alder,2026-10-01,,10,0 / 1002,Birch,2026-10-02,,5,0 / 2026,,2026-12-30,,15,0", "outstanding=15"),
    ("Invoice,Total,Balance / 1,300,300 / 2,500,0 / 3,500,500", "outstanding=800"),
    (f"{HEAD},Paid / {A},0 / {B},0 / A-3,,2026-11-03,2027-02-01,1500,0", "outstanding=3000"),
    ("No,Client,Type,Total,Paid / 1,Alder,Invoice,1000, / 1,Alder,Payment,400, / 1,Alder,Payment,50,50", "outstanding=550"),
    (f"{WITH_PAID} [Credit notes] Credit Note No,Invoice,Customer,Total / C-1,A-1,Alder (Leeds),100", "outstanding=1000"),
    ("No,Total,Paid,Balance / 3,100,0,700 / 2,400,0,600 / 1,500,300,200", "outstanding=700"),
    ("No,Net,Discount,VAT,Total / 1,1000,0,200,1200 / 2,500,50,90,540", "invoiced=1740 tax=290"),
    ("Factura;Base imponible;IVA;Suplidos;Total;Cobrado / 1;100;21;30;151;0", "base=100 tax=21"),
    ("No,Total (EUR),VAT (GBP),Paid / 1,100,17,100", "invoiced=100 tax=None"),
    ("Factura;Total;Estado / 1;5;Cancelada / 2;7;Pagada / 3;9;Pendiente", "invoiced=16"),
    (f"{HEAD},Paid,Deposit,Deposit due date / {B},0,200,2026-12-01", "outstanding=500 overdue=200"),
    (f"{HEAD},Paid / Not to be shown to customers,Not to be shown to customers,,,Not to be shown to customers, / {A},0", "count=1"),
    (f"{INVOICES} [Payments] No,Date,Applied invoice,Amount / 7,2026-10-20,A-1,300", "paid=300"),
    ("Invoice,Current,< 1 Month,1 Month,Older,Total / 1,0,234,0,0,234 / 2,0,0,0,16,16", "invoiced=None outstanding=250"),
    (f"{HEAD},Paid / Alder,,,,1200,0 / {A},0 / A-3,Alder,2026-11-03,,200,0 / Birch,,,,500,0 / {B},0", "outstanding=1700"),
    (f"{HEAD},Paid / ,Alder,,,1200,0 / {A},0 / A-3,Alder,2026-11-03,,200,0 / ,Birch,,,500,0 / {B},0", "outstanding=1700"),
    ("No,Total,Paid / 26-JAN-1,5,0 / 26-FEB-1,7,0", "outstanding=12"),
    ("No,Total,Balance / 1,100,-20 / 2,50,50", "outstanding=50 overpaid=20"),
    ("Invoice,Type,Customer,Total,Paid / 1,Invoice,Acme,1000,0 / 2,Invoice,Bolt,500,0 / 1,Credit note,Bolt,-100,0", "outstanding=1500 unapplied_credit=100"),
    ("Invoice,Type,Customer,Total,Balance / 1,Invoice,Acme,1000,1000 / 7,Payment,Acme,-300,-300 / 8,Credit note,Acme,-50,-50", "invoiced_less_credit_notes=950 net=650"),
    # Currencies in words
    (f"{HEAD},Paid / Sterling invoices / {A},0 / US dollar invoices / {B},0", "currency=GBP outstanding=1000; currency=USD outstanding=500"),
    (f"[Dollar invoices] {HEAD},Paid / {A},0", "currency=$ outstanding=1000"),
    # Columns that ask nothing
    (f"{HEAD},Paid,Notes / {A},400,400 received / {B},0,PO 44 received; received 3 Nov; try", "outstanding=1100"),
    (f"{HEAD},Paid,Currency,Notes,Unit,Discount %,Test mode / {A},0,USD,in USD,hours,10,false", "outstanding=1000"),
    (f"{HEAD},Paid,Project,Hours,Rate,PO,Notes,Sent?,Reminder sent,Days late,Postcode / {A},0,Web,10,100,4471,\"Will pay Friday, he says\",Yes,2026-11-05,62,28001", "outstanding=1000"),
    (f"{HEAD},Paid,Job status,Commission paid,Late fee,Cost / {A},0,Closed,100,25,300 / {B},0,Done,0,0,200", "outstanding=1500"),
    (f"{HEAD},Paid,Running balance / {A},400,600 / {B},0,1100 / A-3,Cedar,2026-11-03,,50,0,1150", "outstanding=1150"),
    (f"{HEAD},Paid,Balance / {A},400,600 / {B},0,1100 / A-3,Cedar,2026-11-03,,50,0,1150", "outstanding=1150"),
    ("Invoice,Subtotal,Discount,Shipping,Tax,Total,Paid / 1,100,10,5,19,114,0", "outstanding=114 tax=19"),
    ("Invoice,Taxable Value,CGST,SGST,Invoice Value,Received / 1,1000,90,90,1180,0", "outstanding=1180 tax=180"),
    ("Invoice,Net,VAT,Paid / 1,1000,200,200", "invoiced=1200 outstanding=1000"),
    (f"{HEAD},Payment 1,Payment date 1,Payment 2,Payment date 2 / {A},300,2026-10-05,200,2026-11-05", "outstanding=500"),
    (f"{HEAD},Paid,Notes / {A},1000,Paid - thanks / {B},0,Not paid yet", "outstanding=500"),
    (f"{HEAD},Status,Cancelled on / {A},Open,2026-10-05 / {B},Open,", "outstanding=500"),
    (f"{HEAD},Paid,Written off? / {A},0,Yes / {B},0,No", "outstanding=500 written_off=1000"),
    # Statuses
    (f"{HEAD},Status / {A},Overdue by 62 days / {B},Paid 12/11/2026", "outstanding=1000"),
    (f"{HEAD},Paid,Status / {A},400,Part paid - chased / {B},0,2nd reminder sent", "outstanding=1100"),
    (f"{HEAD},Status,Disputed / {A},Sent,Yes / {B},On hold,No", "outstanding=1500 disputed=1000"),
    (f"{HEAD},Paid,Payment status / {A},400,Cleared / {B},500,Bounced", "outstanding=1100"),
    (f"{HEAD},Status / {A},Credited / {B},Open / CN-1,Alder,2026-10-09,,-1000,Issued", "outstanding=500 net=500"),
    (f"{HEAD} / PAID,,,, / {A} / UNPAID,,,, / {B}", "outstanding=500"),
    (f"[Paid] {HEAD} / {A} [Unpaid] {HEAD} / {B} [Cancelled] {HEAD} / A-3,Cedar,2026-11-03,,50", "invoiced=1500 outstanding=500"),
    (f"{HEAD},Paid / {A},0 / A-9,VOID,,,, / {B},0", "outstanding=1500"),
    (f"{HEAD},Paid / {A},yes / {B},100", "outstanding=400"),
    (f"{HEAD},Balance / {A},PAID / {B},100", "outstanding=100"),
    (f"{HEAD},Unpaid / {A},1 / {B},0", "outstanding=1000"),
    (f"{HEAD},Paid,Doc / {A},0,Quote / {B},0,Invoice", "outstanding=500"),
    (f"{HEAD},Paid / {A},0 / Expenses / 77,Rent,2026-11-01,,200,0", "outstanding=1000"),
    ("No,Client,Total,Paid / 1,A,€500,0 / 2,B,€300,€100", "currency=EUR outstanding=700"),
    (f"{HEAD},Status / {A},Disputed - wrong PO / {B},✅ Paid", "outstanding=1000 disputed=1000"),
    ("Beleg;Kunde;Saldo;S/H / 1;A;1200;S / 2;A;500;H", "net=700"),
    (f"{HEAD},Paid,Team / {A},0,CAD", "currency=None"),
    ("Rechnung;Datum;Betrag;Zahlungsziel;bezahlt / 1;14.10.2026;100,00;13.11.2026;", "overdue=100"),
    ("Invoice,Customer,Total,Paid / SUM 001,A,100,0 / SUM 002,B,900,0", "outstanding=1000"),
    (f"[Sales] {HEAD},Paid,Balance / {A},400,600 / A-2,,,,0,0,0 / ,,,,0,0,0", "count=1"),
    (f"{HEAD} / PAID / October / {A} / November / A-3,Cedar,2026-11-03,,50 / UNPAID / November / {B}", "outstanding=500"),
    (",No,Date,Total,Paid / Alder / ,1,2026-10-01,100,0 / Total for Alder,,,100,0", "outstanding=100"),
    # Totals rows
    (f"{HEAD},Paid / {A},0 / {B},0 / Oct-26,,2026-11-30,,1500,0", "outstanding=1500"),
    (f"{HEAD},Paid / {A},400 / {B},0 / Total,,,,1500,400 / ,,,Outstanding,1100,", "outstanding=1100"),
    (f"{HEAD},Paid / Totals,,,,1500,400 / {A},400 / {B},0", "outstanding=1100"),
    (f"{HEAD},Status / {A},Void / {B},Open / Total,,,,500,", "outstanding=500"),
    (f"{HEAD},Paid / October,,,,, / {A},0 / Total October,,,,1000,0 / November,,,,, / {B},0 / Total November,,,,500,0 / Total 2026,,,,1500,0", "outstanding=1500"),
    (f"{HEAD},Paid / {A},0 / ,Birch,2026-10-02,,1000,0", "outstanding=2000"),
    (f"Total invoiced,Total paid,Outstanding / 1500,400,1100 / ,, / {HEAD},Paid / {A},400 / {B},0", "outstanding=1100"),
    (f"Customer:,Alder,Date:,Today / {HEAD},Paid / {A},400", "outstanding=600"),
    # Payments
    (f"{INVOICES} {PAYMENTS} / 2026-10-20,A-1,300 / 2026-11-20,a1,200 / Total,,500", "outstanding=1000 paid=500"),
    (f"{INVOICES} [Sheet2] Payment date,Invoice no,Amount,Method / 2026-10-20,A-1,300,Card", "outstanding=1200"),
    (f"{INVOICES} [Receipts] No,Date,From,For,Amount / 1,2026-10-20,Alder,A-1,300", "outstanding=1200"),
    (f'{INVOICES} {PAYMENTS} / 2026-11-20,"A-1, A-2",1500', "outstanding=0"),
    (f"{INVOICES} {PAYMENTS},Status / 2026-10-20,A-1,1000,Bounced / 2026-11-20,A-2,500,Cleared", "outstanding=1000"),
    (f"{INVOICES} {PAYMENTS},Type / 2026-10-20,A-1,1000,Card / 2026-11-20,A-1,200,Refund", "outstanding=700"),
    (f"{INVOICES} {PAYMENTS} / 2026-10-20,A-1,1000 [Refunds] Date,Invoice,Amount / 2026-11-20,A-1,200", "paid=800"),
    (f"[Invoices] {HEAD},Status / {A},Paid {PAYMENTS} / 2026-10-20,A-1,1000 / 2026-10-25,A-1,-1000", "outstanding=1000"),
    (f"{WITH_PAID} {PAYMENTS} / 2026-10-20,A-1,150 / 2026-10-21,A-1,250 / 2026-11-20,A-2,100", "paid=500"),
    (f"[invoices.csv] {HEAD} / {A} [payments-oct.csv] Date,Invoice,Amount / 2026-10-20,A-1,300 [payments-nov.csv] Date,Invoice,Amount / 2026-10-20,A-1,300 / 2026-11-20,A-1,300", "paid=600"),
    (f"{HEAD} / {A} / ,,,, / Payments,,,, / Date,Invoice,Amount / 2026-10-20,A-1,300", "outstanding=700"),
    (f"[Books] {HEAD},,Invoice,Date paid,Amount paid / {A},,A-2,2026-11-20,100 / {B}", "outstanding=1400"),
    ("Date,Type,Invoice,Customer,Amount / 2026-10-01,Invoice,A-1,Alder,1000 / 2026-10-20,Payment,A-1,Alder,-300", "outstanding=700 paid=300"),
    ("[invoices.csv] id,invoice_number,customer_id,total / 1,2,7,100 / 2,3,7,50 [payments.csv] id,invoice_id,amount,paid_at / 1,2,50,2026-10-20 [customers.csv] id,name,email / 7,Alder,a@example.com", "outstanding=100 overpaid=0 open_count=1"),
    (f"[Invoices] {HEAD},Currency / {A},JPY {PAYMENTS} / 2026-10-20,A-1,300", "outstanding=700"),
    (f"{HEAD},Paid / {A},0 / Payments received / A-1,Alder,2026-11-01,,200,", "outstanding=800"),
    # Payments seen at the bank
    (f"{WITH_PAID} {BANK}", "outstanding=1100"),
    (f"{WITH_PAID} {BANK} / A-1,2026-12-01,250.00,,Alder,x", "outstanding=850"),
    (f"{WITH_PAID} {BANK} / A-1,2026-12-01,400.00,,Alder,x", "outstanding=1100"),
    (f"{WITH_PAID} {BANK},paid_to_date / A-1,2026-12-01,400.00,,Alder,x,800.00", "outstanding=700"),
    (f"{WITH_PAID} {BANK},paid_to_date / A-1,2026-12-01,250.00,,Alder,x,400.00", "outstanding=1100"),
    (f"[Invoices] {HEAD},Status / {A},Paid {BANK} / A-1,2026-12-01,1000.00,,Alder,x", "paid=1000 overpaid=0"),
    # Credit notes
    (f"{WITH_PAID} [Credit notes] Number,Date,Invoice,Amount / C-1,2026-11-01,A-1,100", "outstanding=1000 net=1000 credited=100"),
    (f"{WITH_PAID} [Credit notes] Number,Date,Invoice,Amount / C-1,2026-11-01,A-1,700", "outstanding=500 net=400"),
    (f"[Invoices] {HEAD},Credited,Paid / {A},100,0 [Credit notes] Credit note,Customer,Amount / C-1,Alder,100", "net=900"),
    (f"[Invoices] {HEAD},Status / {A},Paid [Credit notes] Credit note,Invoice,Amount / C-1,A-1,100", "paid=900 net=0"),
    (f"{HEAD},Paid,Original invoice / {A},0, / C-1,Alder,2026-10-09,,-300,0,A-1", "outstanding=700 net=700"),
    # Other tables
    (f"{INVOICES} {PAYMENTS}", "outstanding=1500"),
    (f"{WITH_PAID} [Expenses] Date,Ref,Supplier,Amount / 2026-10-01,77,Rent Co,650 [Quotes] No,Client,Total / Q1,Alder,900 [Summary] Month,Invoiced / Oct,1000 [Read me] Keep this tidy", "outstanding=1100"),
    (f"{WITH_PAID} [Clients] Client,Email,Terms,Credit limit,Balance / Alder,a@example.com,30,5000,600", "outstanding=1100"),
    (f"{WITH_PAID} [Lines] Invoice,Item,Qty,Amount / A-1,Desk,2,600 / A-1,Chair,4,400", "outstanding=1100"),
    (f"{WITH_PAID} [Overdue] Invoice,Customer,Due Date,Balance / A-1,Alder,2026-10-31,600", "invoiced=1500 outstanding=1100"),
    (f"[EUR] {HEAD},Paid / {A},0 [USD] {HEAD},Paid / {B},0", "currency=EUR outstanding=1000; currency=USD outstanding=500"),
    (f"[oct.csv] {HEAD},Paid / {A},0 [nov.csv] {HEAD},Paid / {A},0 / {B},0", "outstanding=1500"),
    ("[oct.csv] No,Date,Total,Paid / 1,14/10/2026,5,0 [nov.csv] No,Date,Total,Paid / 2,03/11/2026,7,0", "outstanding=12"),
    (f"[a.csv] {HEAD},Paid / {A},0 [b.csv] No,Client,Date,Amount,Paid / 001,Alder,2026-10-01,1000,0", "outstanding=1000"),
    # Repeated numbers
    (f"{HEAD},Paid / {A},0 / A-1,Birch,2026-10-09,,70,0", "outstanding=1070 count=2"),
    ("[2025] No,Client,Date,Total,Paid / 1,A,2025-01-05,100,0 [2026] No,Client,Date,Total,Paid / 1,A,2026-01-05,100,0", "outstanding=200"),
    (f"[Invoices] No,Client,Date,Total / 1,A,2025-01-05,100 / 1,B,2026-01-05,300 {PAYMENTS} / 2026-02-01,1,300", "outstanding=100 overpaid=0"),
    ("Invoice,Customer,Date,Item,Amount,Status / 1,A,2026-10-01,Desk,500,Open / 1,A,2026-10-01,Chair,200,Open / 1,A,2026-10-01,Discount,-50,Open", "outstanding=650 count=1"),
    ("Invoice,Item,Line total,Invoice total,Paid / 1,Desk,500,700,100 / 1,Chair,200,700,100", "outstanding=600"),
    ("Factura;Cliente;Fecha;Vencimiento;Importe;Estado / 1;A;14/10/2026;14/11/2026;400;Cobrada / 1;A;14/10/2026;14/12/2026;400;Pendiente / 1;A;14/10/2026;14/01/2027;400;Pendiente", "outstanding=800 overdue=400"),
    (f"{HEAD},Paid,Date paid / {A},300,2026-10-10 / A-1,,,,,200,2026-10-20", "outstanding=500"),
    (f"{HEAD},Status / {A},Void / A-1,Alder,2026-10-01,2026-10-31,900,Open", "outstanding=900"),
    ("No,Due date,Invoice total,Instalment amount,Balance / 1,2026-11-01,1000,400,100 / 1,2027-02-01,1000,600,600", "paid=300 overdue=100"),
    ("No,Due date,Amount,Status / 1,2026-11-01,400,Chased / 1,2027-02-01,600,Sent", "outstanding=1000 overdue=400"),
    ("No,Due date,Amount,Status / 1,2026-11-01,400,Part paid / 1,2027-02-01,600,Open", "outstanding=None"),
    ("No,Due date,Amount,Status / 1,2026-11-01,400,Written off / 1,2027-02-01,600,Open", "outstanding=600"),
    ("No,Due date,Amount / 1,2026-11-01,400 / 1,2027-02-01,600", "invoiced=1000 outstanding=None"),
    ("No,Due date,Amount,Paid / 1,2026-11-01,400,500 / 1,2026-12-01,400,500 / 1,2027-02-01,400,500", "outstanding=700 overdue=300"),
    ("No,Item,Amount,Credited,Paid / 1,Desk,500,50,0 / 1,Chair,200,20,0", "outstanding=630"),
    ("No,Client,Item,Amount,Status / 1,A,Desk,500,Open / 1,,Chair,200,", "outstanding=700"),
    ("No,Date,Amount,Type / 1,2026-10-01,500,Invoice / 1,2026-10-05,500,Payment / 1,2026-11-05,200,Refund", "outstanding=200"),
    ("No,Total,Paid,Type / 1,500,500,Invoice / 1,500,200,Refund", "paid=300 net=200"),
    # Terms
    ("[Invoices] No,Client,Date,Total,Paid / 1,Alder Ltd,2026-11-20,100,0 / 2,Birch,2026-11-20,50,0 [Clients] Name,Payment terms / ALDER,30 days / Birch,60", "overdue=100"),
    ("No,Date,Terms,Total,Paid / 1,2026-11-05,30 EOM,100,0 / 2,2026-12-05,2/10 Net 30,50,0 / 3,2026-12-05,Contado,7,0", "overdue=107"),
    ("No,Date,Terms,Total,Paid / 1,2026-01-05,As agreed,100,0", "outstanding=100 overdue=None"),
    ("No,Client,Pos,Qty,Unit price,Total,Paid / 1,A,1,2,100,200,0 / 1,A,2,2,100,200,0", "outstanding=400"),
    # Headers and headings that say more than they seem to
    (f"EUR invoices / {HEAD},Paid / {A},0 / , / USD invoices / {HEAD},Paid / {B},0", "currency=EUR outstanding=1000; currency=USD outstanding=500"),
    ("Facture;Client;Montant HT;TVA;Payée / 1;A;1000,00;200,00;Non", "outstanding=1200"),
    ('No,Total,Balance / 1,"₹9,676",₹0', "invoiced=9676"),
    (f"{HEAD},Paid,Is credit note / {A},0,0 / {B},0,1", "net=500"),
    (f"{HEAD},Status / {A},2nd reminder / {B},Paid 2nd March", "outstanding=1000"),
    (f"{HEAD},Status / {A},Open / ,Birch,,,500,Draft", "outstanding=1000 draft_total=500"),
    (f"{WITH_PAID} [Factures annulées] {HEAD},Paid / A-3,Cedar,2026-11-03,,50,0", "outstanding=1100"),
    (f"{HEAD},Paid,Notes / {A},400,She paid by card / {B},0,Says it will be paid soon; bad debt likely", "outstanding=1100"),
    ("Factuurnr.;Naam;Factuur;Saldo;Factuurstatus / 1;A;100,50;40,00;Wacht op betaling", "invoiced=100.50 outstanding=40"),
    # Write-offs
    (f"{WITH_PAID} [Write-offs] Invoice,Date,Amount / A-1,2026-12-01,600", "paid=400 outstanding=500 written_off=600"),
    (f"[Invoices] {HEAD},Balance / {A},0 [Write-offs] Invoice,Amount / A-1,600", "paid=400 written_off=600"),
    (f"{INVOICES} {PAYMENTS},Method / 2026-10-20,A-1,950,Bank / 2026-10-20,A-1,50,Write-off", "paid=950 outstanding=500 written_off=50"),
    ('[i.json] [{"no": 1, "total": 100, "payments": [{"amount": 70, "type": "card"}, {"amount": 30, "type": "write-off"}]}]', "paid=70 written_off=30"),
    # JSON
    ('[i.json] {"invoices": [{"no": 1, "customer": {"name": "A", "email": "a@example.com"}, "total": 100, "items": [{"amount": 100}], "payments": [{"amount": 30, "method": "card"}, {"amount": 70, "reversed": true}]}]}', "outstanding=70"),
    ('[p1.json] {"data": [{"number": "1", "total": 5, "paid": 0}], "has_more": true} [p2.json] {"data": [{"number": "2", "total": 7, "paid": 0}], "has_more": false}', "outstanding=12"),
]  # fmt: skip

# Books, a flag that the doubt must offer, and the figures under it.
ASKED = [
    (f"{HEAD},Paid,TypeCode / {A},0,380 / {B},0,381", '--column "ignore=TypeCode"', "outstanding=1500"),
    (f"{HEAD},Paid,Status ID / {A},0,2 / {B},0,9", '--column "ignore=Status ID"', "outstanding=1500"),
    ("No,Client,Total,Paid / 1001,A,900,0 / 1002,B,500,0 / 1001-CR,A,300,0", '--answer "series:CR=credit_note"', "net=1100"),
    ("No,Client,Total,Paid / 2026/FT/1,A,900,0 / 2026/FT/2,B,500,0 / 2026/OR/1,A,300,0", '--answer "series:OR=ignore"', "net=1400"),
    ("No,Total,Balance / 1,1000,-1000 / 2,500,-200", '--answer "balance:invoices.csv=reversed"', "outstanding=1200 paid=300"),
    ("No,Total,Balance / 1,1000,0 / 2,500,-200", '--answer "overpaid:invoices.csv=credit"', "overpaid=200"),
    (f"{HEAD},Paid / ,Alder,,,70, / {A},0 / A-3,Alder,2026-11-03,,200,0 / ,Birch,,,500, / {B},0", '--answer "row:no Invoice or Date=keep"', "outstanding=2270"),
    ("ContactName,InvoiceNumber,Total,InvoiceAmountDue,Clawback / A,1,400,0,400 / B,2,60,60,", '--answer "unused:invoices.csv=ignore"', "outstanding=60"),
    ('[a.json] [{"docNumber":"1","total":9,"paymentsPending":9,"annulled":false},{"docNumber":"2","total":5,"paymentsPending":5,"annulled":true}]', '--answer "unused:a.json=ignore"', "outstanding=14"),
    (f"{HEAD},Status,Notes / {A},Open,400 received 3 Nov", '--answer "remark:Notes/400 received 3 Nov=ignore"', "outstanding=1000"),
    (f"{HEAD},Paid,Notes / {A},0,Received £400 by cheque", '--answer "remark:Notes/Received £400 by cheque=ignore"', "outstanding=1000"),
    (f"{HEAD},Paid,Notes / {A},0,in USD / {B},0,", '--answer "remark:Notes/in USD=ignore"', "outstanding=1500"),
    (f"{HEAD},Paid,Type / {A},0,Credit / {B},0,Quote", '--status "Credit=invoice"', "outstanding=1000"),
    (f"{HEAD},Paid,Notes / {A},0,Credit note for A-2 / {B},0,", '--answer "remark:Notes/Credit note for A-2=apply"', "net=-500"),
    (f"{INVOICES} {PAYMENTS},Notes / 2026-10-20,A-1,300,Bounced", '--answer "remark:Notes/Bounced=apply"', "paid=0"),
    (f"{HEAD},Status,Payment status / {A},Paid,Unpaid", '--column "ignore=Status"', "outstanding=1000"),
    ("No,Qty,Price,Paid / 1,3,50,0", '--column "total=Price"', "outstanding=50"),
    ("No,Currency,Total,Paid (GBP) / 1,USD,100,8", '--column "ignore=Paid (GBP)"', "invoiced=100"),
    ("Purchase invoices / No,Name,Total,Paid / 1,A,50,0", '--answer "table:invoices.csv=invoices"', "outstanding=50"),
    (f"{WITH_PAID} [Orders] {HEAD} / A-3,Cedar,2026-11-03,,50", '--answer "table:books.xlsx/Orders=ignore"', "invoiced=1500"),
    ("No,Client,Total,Paid / " + " / ".join(f"{s}-{n}0,Z,5,0" for n, s in enumerate("ABCDE", 1)), '--answer "series:invoices.csv=invoice"', "count=5"),
    (f"{HEAD},Paid,Balance / {A},400,600 / {B},0,1100 / A-3,Cedar,2026-11-03,,50,0,1150 / " + " / ".join(f"A-{n},Cedar,2026-11-03,,1,0,{1147 + n + (n > 60)}" for n in range(4, 62)), '--column "ignore=Balance"', "outstanding=1208"),
    (f"{HEAD},Paid,Type / {A},0,Pro-forma / {B},0,Hourly", '--answer "words:Type=invoice"', "outstanding=500"),
    (f"{HEAD},Paid,Widgets / {A},0,3 / {B},0,7", '--answer "unused:invoices.csv=ignore"', "outstanding=1500"),
    (f"{HEAD},Paid / {A},0 / {B},0 / X-7,Alder,2026-11-01,,200,0", '--answer "series:X=credit_note"', "net=1300"),
    (f"{HEAD},Paid / {A},0 / A-1,Birch,2026-10-01,,1000,0", '--answer "repeats:A-1=separate"', "outstanding=2000"),
    (f"{HEAD},Paid,Test mode / {A},0,true / {B},0,false", '--column "voided=Test mode"', "outstanding=500"),
    (f"{HEAD},Paid,livemode / {A},0,false / {B},0,true", '--column "active=livemode"', "outstanding=500"),
    (f"{HEAD},Paid,Environment / {A},0,sandbox / {B},0,live", '--column "ignore=Environment"', "outstanding=1500"),
    ("No,Issue Date,Total,Date / 1,2026-10-01,1000,2026-11-20 / 2,2026-10-02,500,", '--column "paid_date=Date"', "outstanding=500"),
    ("No,Type,Amount,Credit / 1,Invoice,1000, / 1,Payment,400,400", '--column "ignore=Credit"', "outstanding=600"),
    (f"{HEAD},Paid,Side / {A},0,Cr / {B},0,Cr", '--column "type=Side"', "net=-1500"),
    (f"{HEAD},Status / {A},Paid 15/11/2026 half only", '--status "Paid half only=partial"', "outstanding=None"),
    (f"{HEAD},Paid,Mode / {A},0,test / {B},0,live", '--column "ignore=Mode"', "outstanding=1500"),
    (f"{HEAD},Paid,Posting Code / {A},0,Dr / {B},0,Cr", '--column "type=Posting Code"', "net=500"),
    ("No,Net,Discount,VAT,Total / 1,1000,0,200,12000 / 2,500,50,90,540", '--answer "tax:invoices.csv=unknown"', "invoiced=12540 tax=None"),
    (f"{HEAD},Paid,Unit / {A},400,cents", '--answer "scale:invoices.csv=cents"', "outstanding=6"),
    (f"{HEAD},Paid,Unit / {A},0,cents / {B},0,each", '--column "ignore=Unit"', "outstanding=1500"),
    ("Invoice,Customer,Amount,Discount %,Status / 1,A,100,10,Open", '--column "ignore=Discount %"', "outstanding=100"),
    (f"{WITH_PAID} [Summary] Customer,Opening balance / Alder,40", '--answer "table:books.xlsx/Summary=ignore"', "outstanding=1100"),
    ('[a.json] [{"number":"1","total":100,"paid":0,"flags":["void"]},{"number":"2","total":5,"paid":0,"flags":["new"]}]', '--answer "remark:flags/void=apply"', "outstanding=5"),
    ('[a.json] {"invoices":[{"number":"1","total":100,"paid":0}],"voided":["1"]}', '--answer "table:a.json/voided=ignore"', "outstanding=100"),
    (f"{HEAD},Paid,Knocked off / {A},0,50 / {B},0,", '--column "credited=Knocked off"', "outstanding=1450"),
    (f"{HEAD},Paid,Refunded / {A},1000,200", '--column "refunded=Refunded"', "outstanding=200"),
    (f"{HEAD},Paid,Retention / {A},0,50", '--column "ignore=Retention"', "outstanding=1000"),
    (f"{HEAD},Paid,Scrapped / {A},0,x / {B},0,", '--column "voided=Scrapped"', "outstanding=500"),
    (f"{HEAD},Banked / {A},2026-11-01 / {B},", '--column "paid_date=Banked"', "outstanding=500"),
    (f"{HEAD},Paid,Notes / {A},0,CANCELLED - see A-2 / {B},0,", '--answer "remark:Notes/CANCELLED=apply"', "outstanding=500"),
    (f"{HEAD},Status,Comment / {A},Paid,Cheque bounced", '--answer "remark:Comment/Cheque bounced=apply"', "outstanding=1000"),
    (f"{HEAD},Paid,Notes / {A},0,Invoice cancelled by client", '--answer "remark:Notes/Invoice cancelled by client=apply"', "outstanding=0"),
    (f"{HEAD},Paid / {A},0 / CN-1,Alder,2026-11-01,,200,0", '--answer "remark:Invoice/CN=apply"', "net=800"),
    (f"{HEAD},Paid,Active / {A},0,false / {B},0,true", '--column "active=Active"', "outstanding=500"),
    (f"{HEAD},Status,Paid this month / {A},Open,300", '--column "paid=Paid this month"', "outstanding=700"),
    (f"{HEAD},Status,% paid / {A},Open,50", '--column "ignore=% paid"', "outstanding=1000"),
    ("No,Fee,Expenses,Paid / 1,500,40,0", '--column "added=Expenses"', "outstanding=540"),
    ("No,Amount ex VAT,Status / 1,500,Open", '--column "total=Amount ex VAT"', "outstanding=500"),
    ("No,Date,Total,Payment date / 1,2026-10-01,5,2026-10-31 / 2,2026-11-01,7,2026-12-01", '--column "due_date=Payment date"', "invoiced=12 paid=None"),
    (f"{WITH_PAID} [Cancelled] Invoice,Reason / A-1,Error", '--answer "table:books.xlsx/Cancelled=ignore"', "paid=400"),
    (f"{WITH_PAID} [Old] 25-1,Alder,2025-10-01,70 / 25-2,Alder,2025-10-02,30", '--answer "table:books.xlsx/Old=ignore"', "paid=400"),
    (f"{WITH_PAID} [Template] {HEAD},Paid / 0,Example,2026-01-01,,100,0", '--answer "table:books.xlsx/Template=ignore"', "invoiced=1500"),
    (f"{HEAD},Paid,Payment result / {A},1000,Snagged / {B},500,Cleared", '--status "Snagged=bounced"', "outstanding=1000"),
    ("No,Customer,Balance,Sign / 1,A,1200,+ / 2,A,500,-", '--column "type=Sign"', "net=700"),
    (f"{INVOICES} {PAYMENTS},Discount / 2026-11-01,A-1,980,20", '--column "credited=Discount"', "outstanding=500"),
    (f"{INVOICES} {PAYMENTS},Customer / 2026-11-01,A-1,500,Birch", '--answer "row:2026-11-01, A-1, 500, Birch=keep"', "paid=500"),
    (f"{HEAD},Paid / {A},0 / Cancelled / {B},0", '--answer "remark:(heading)/Cancelled=apply"', "outstanding=1000"),
    ("No,Total,IVA,Paid / 1,2000,420,0", '--column "base=Total"', "outstanding=2420"),
    (f"{HEAD},Paid / {A},0 / " + " / ".join(f",,,,{n}7," for n in range(1, 23)), '--answer "row:no Invoice or Customer or Date=keep"', "count=23"),
    ("No,Item,Amount,Date paid / 1,Desk,500,2026-11-01 / 1,Chair,200,", '--answer "paid-on-lines:invoices.csv=sum"', "outstanding=200"),
    ("No,Due date,Invoice total,Instalment amount,Paid / 1,2026-11-01,1000,400,0 / 1,2027-02-01,1000,500,0", '--answer "repeats:1=instalments"', "outstanding=900"),
    ("[2025] No,Client,Total,Paid / 1,A,100,0 [2026] No,Client,Total,Paid / 1,A,100,0", '--answer "repeats:books.xlsx/2026=separate"', "outstanding=200"),
    (f"{INVOICES} {PAYMENTS} / 2026-11-01,A-1,300 [Receipts] Invoice,Amount / A-1,300", '--answer "repeats:books.xlsx/Receipts=copies"', "paid=300"),
    (f"{HEAD},Status / {A},Paid 50%", '--status "Paid 50%=partial"', "outstanding=None"),
    (f"{HEAD},Status / {A},Submitted", '--status "Submitted=open"', "outstanding=1000"),
    (f"{HEAD},Paid,Balance / {A},400,500", '--column "ignore=Balance"', "outstanding=600"),
    (f"{HEAD},Paid,Balance / {A},400,500", '--answer "balance:invoices.csv=trust"', "outstanding=500"),
    ("No,Net,VAT,Total,Paid / 1,1000,210,1120,0", '--answer "tax:invoices.csv=unknown"', "outstanding=1120 tax=None"),
    ("No,Amount,VAT rate,Paid / 1,1000,20%,0", '--column "base=Amount"', "outstanding=1200"),
    ("No,Total,Withholding,Paid / 1,1000,150,0", '--answer "withholding:invoices.csv=deduct"', "outstanding=850"),
    (f"{HEAD},Paid / {A},0 / Total,,,,1500,0", '--answer "totals:invoices.csv=ignore"', "outstanding=1000"),
    (f"{HEAD},Paid / Brought forward,,,,250, / {A},0", '--answer "row:Brought forward, 250=keep"', "outstanding=1250"),
    (f"{HEAD},Paid / {A},0 / A-2,Birch,2026-11-02,soon,500,0", '--answer "value:soon=blank"', "outstanding=1500"),
    (f"{HEAD},Paid / {A},0 / A-2,Birch,2026-11-02,,TBC,0", '--answer "row:A-2, Birch, 2026-11-02, TBC, 0=ignore"', "outstanding=1000"),
    (f"{WITH_PAID} {PAYMENTS} / 2026-11-20,A-1,100", "--payments extra", "paid=500"),
    (f"{WITH_PAID} {PAYMENTS} / 2026-11-20,A-1,100", "--payments all", "paid=100"),
    (f"{INVOICES} {PAYMENTS},Customer / 2026-11-20,A-7,100,Alder", '--answer "unjoined:A-7=credit"', "net=1400"),
    (f"{INVOICES} {PAYMENTS} / 2026-11-20,A-1,100 / 2026-11-20,A-1,100", '--answer "repeats:2026-11-20, A-1, 100=separate"', "paid=200"),
    (f"{INVOICES} {PAYMENTS},Status / 2026-11-20,A-1,100,Pending", '--status "Pending=void"', "paid=0"),
    (f"{INVOICES} [Sheet2] Date,Invoice,Amount / 2026-11-20,A-1,100", '--answer "table:books.xlsx/Sheet2=payments"', "paid=100"),
    (f"{WITH_PAID} [Misc] Who,When,How much / Alder,2026-11-20,100", '--answer "table:books.xlsx/Misc=ignore"', "paid=400"),
    (f"{WITH_PAID} [old-2019.xls] <html>", '--answer "table:old-*.xls=ignore"', "paid=400"),
    (f"[oct.csv] {HEAD},Paid / {A},0 [nov.csv] {HEAD},Paid / {A},1000 / {B},0", '--answer "prefer=newest"', "outstanding=500"),
    (f"[mine.csv] {HEAD},Paid / {A},1000 [export-11.csv] {HEAD},Paid / {A},0 / {B},0", '--answer "prefer=mine.csv"', "outstanding=500"),
    (f"[north.csv] {HEAD},Paid / {A},0 [south.csv] {HEAD},Paid / A-1,Cedar,2026-10-07,,70,0", '--answer "repeats:south.csv=separate"', "outstanding=1070"),
    ("[oct.csv] No,Date,Balance / 1,2026-10-01,100 [nov.csv] No,Date,Balance / 2,2026-11-01,50", '--answer "prefer=newest"', "outstanding=50"),
    ("No,Item,Line total,Paid / 1,Desk,500,100 / 1,Chair,200,100", '--answer "paid-on-lines:invoices.csv=once"', "outstanding=600"),
    (f"{HEAD},Paid / {A},0 / Page 1 of 3,,,,,", '--answer "pages:invoices.csv=complete"', "outstanding=1000"),
    (f"{HEAD},Paid / {A},0 / Showing 1-1 of 40", '--answer "pages:invoices.csv=complete"', "outstanding=1000"),
    ('[i.json] {"invoices": [{"no": 1, "total": 5, "paid": 0}], "page": 2}', '--answer "pages:i.json/invoices=complete"', "outstanding=5"),
    ('[i.json] {"invoices": [{"no": 1, "total": 5, "paid": 0}], "offset": 50}', '--answer "pages:i.json/invoices=complete"', "outstanding=5"),
    ('[i.json] {"invoices": [{"no": 1, "total": 5, "paid": 0}], "limit": 1}', '--answer "pages:i.json/invoices=complete"', "outstanding=5"),
    ('[i.json] {"invoices": [{"no": 1, "total": 5, "paid": 0}], "cursor": "abc"}', '--answer "pages:i.json/invoices=complete"', "outstanding=5"),
    ('[i.json] {"invoices": [{"no": 1, "total": 5, "paid": 0}], "done": false}', '--answer "pages:i.json/invoices=complete"', "outstanding=5"),
    ("In thousands of EUR / No,Client,Total,Paid / 1,A,12.5,0.25", '--answer "scale:invoices.csv=1000"', "outstanding=12250"),
    ("[Sales] No,Client,Total (£'000),Paid / 1,A,12,0", '--answer "scale:books.xlsx/Sales=1000"', "outstanding=12000"),
    (f"{HEAD},Paid,Notes / {A},0,Jo says this was cancelled / {B},0,", '--answer "remark:Notes/Jo says this was cancelled=apply"', "outstanding=500"),
    (f"{HEAD},Paid,Notes / {A},0,Rang; he paid in cash / {B},0,", '--answer "remark:Notes/he paid in cash=apply"', "outstanding=500"),
    (f"{HEAD},Paid,Method / {A},1000,Cheque (bounced)", '--answer "remark:Method/Cheque (bounced)=apply"', "outstanding=1000"),
    ("No,Client,Total,Paid / 1,A,100,0 / 2,B (void),50,0", '--answer "remark:Client/void=apply"', "outstanding=100"),
    (f"{INVOICES} [Payment plan] Date,Invoice,Amount / 2026-11-20,A-1,100", '--answer "table:books.xlsx/Payment plan=ignore"', "invoiced=1500"),
    (f"{WITH_PAID} [Recurring invoices] {HEAD} / R-1,Cedar,2026-11-03,,50", '--answer "table:books.xlsx/Recurring invoices=ignore"', "invoiced=1500"),
    (f"{INVOICES} {PAYMENTS},Amount applied / 2026-11-20,A-1,1500,1000 / 2026-11-20,A-2,1500,500", '--column "paid=Amount applied"', "paid=1500"),
    (f"{INVOICES} {PAYMENTS},Direction / 2026-10-20,A-1,100,In / 2026-11-20,A-1,30,Out", '--status "Out=refund"', "paid=70"),
    ('[i.json] [{"no": 1, "total": 100, "transactions": [{"amount": 40, "date": "2026-11-01"}]}]', '--column "payments=transactions"', "outstanding=60"),
    ('[i.json] [{"no": 1, "total": 100, "payments": [{"amount": 40, "success": false}]}]', '--column "active=success"', "outstanding=100"),
    ("No,Total amount,Tax,Final amount,Paid / 1,2500,20,3000,0", '--column "total=Final amount"', "outstanding=3000"),
    ("[01] Client,Date,Due date,Total,Paid / A,2026-01-05,2026-02-05,50,0 [02] Client,Date,Due date,Total,Paid / A,2026-01-05,2026-03-05,50,0", '--answer "repeats:books.xlsx/02=separate"', "outstanding=100"),
    ("[01] Client,Date,Total,Paid / A,2026-01-05,50,0 [02] Client,Date,Total,Paid / A,2026-01-05,50,0", '--answer "repeats:books.xlsx/02=copies"', "outstanding=50"),
    (f"{WITH_PAID} [07] Invoice,Supplier,Due Date,Total,Paid / A-3,Cedar,2026-11-03,50,0", '--answer "table:books.xlsx/07=invoices"', "outstanding=1150"),
    ("No,Date,Total,Paid / 1,1403/01/15,5,0", '--answer "value:1403/01/15=blank"', "outstanding=5"),
    ("No,Total,Status / 1,5,Lunas 15-Jan-26 / 2,7,Lunas 08-Feb-26 / 3,9,Open", '--status "Lunas=paid"', "outstanding=9"),
    ("No,contact_id,Total,Paid / 1,7,5,0", '--column "customer=contact_id"', "outstanding=5"),
    ("Client,Due date,NumarDoc,Total,Paid / A,2026-10-01,250086,5,0 / A,2026-10-01,250087,5,0 / B,2026-10-01,250099,5,0", '--column "number=NumarDoc"', "outstanding=15"),
    ("No,Client,Total,Paid / 1,Acme,1000,0 / 3,Acme,-100,300", '--answer "row:3, Acme, -100, 300=ignore"', "net=1000"),
    ("No,Currency,Total,Paid / 1,TRY,900,900 / 2,EUR,100,4500", '--column "ignore=Paid"', "invoiced=100 paid=None; invoiced=900 paid=None"),
    ("No,Type,Total,Balance / 1,Invoice,900,900 / 2,Saldo inicial,70,70 / 3,Saldo inicial,-5,-5", '--status "Saldo inicial=opening"', "invoiced=900 net=965"),
    ("Client,Date,Total,Paid / " + " / ".join(["A,2026-10-01,900,0"] * 3 + ["B,2026-10-02,50,0"] * 2), '--answer "total-on-lines:invoices.csv=once"', "outstanding=950"),
    ("No,Currency,Total,Paid / 1,PESOS COL,900,0", '--status "PESOS COL=EUR"', "currency=EUR outstanding=900"),
    (f"{HEAD},Paid,Rebate / {A},200,50", '--column "deposit=Rebate"', "outstanding=750"),
    ("No,Net,VAT,Xq,Paid / 1,100,20,120,0 / 2,50,10,60.02,0 / 3,10,2,15,0", '--column "ignore=Xq"', "outstanding=192"),
    ("No,Item,Qty,Amount,Invoice total,Paid / 1,Desk,1,500,700,0 / 1,Chair,1,200,700,0", '--column "total=Invoice total"', "outstanding=700"),
    (f"[Sales] {HEAD},Paid,,, / {A},400,,Total owed,1100 / {B},0,,Overdue,600", '--answer "unused:books.xlsx/Sales=ignore"', "outstanding=1100"),
    (f"{HEAD},Paid,Discount taken,Balance / {A},980,20,0", '--answer "balance:invoices.csv=trust"', "outstanding=0 credited=20"),
    ("No,Currency,Amount,Amount (GBP),Paid / 1,USD,1000,800,0", '--column "total=Amount"', "currency=USD outstanding=1000"),
    ("Invoice,Item,Qty,Unit price,Status / 1,Desk,3,100.10,Open / 1,Lamp,2,25,Open / 2,Desk,1,100,Paid", '--column "line_total=(quantity times price)"', "invoiced=450.30 outstanding=350.30"),
    ("No,Total,Grand total,Paid / 1,100,118,0", '--column "total=Grand total"', "outstanding=118"),
    ("Factura;Total;Retención;Líquido a cobrar;Cobrado / 1;1210;150;1060;1060", '--column "total=Líquido a cobrar"', "invoiced=1060"),
    ("No,Amount,VAT,Paid / 1,1000,200,1200", '--column "base=Amount"', "invoiced=1200 outstanding=0"),
    ("No,Total,TDS,Paid / 1,100,10,90", '--answer "withholding:invoices.csv=deduct"', "invoiced=90 outstanding=0"),
    (f"{WITH_PAID} [Sheet3] Client,Total owed / Alder,600 / Birch,500", '--answer "table:books.xlsx/Sheet3=ignore"', "outstanding=1100"),
    ("No,Client,Total,Paid / F-1,A,900,0 / F-2,B,500,0 / R-3,A,300,0", '--answer "series:R=credit_note"', "net=1100"),
    ("Invoice ID,Invoice Number,Invoice Status,Total,Balance,CF.Clawback / 1,A-1,Open,400,400,40.5", '--answer "unused:invoices.csv=ignore"', "outstanding=400"),
    ('[a.json] [{"DocNumber":"1","TotalAmt":9,"Balance":9,"Scrapped":true},{"DocNumber":"2","TotalAmt":5,"Balance":5}]', '--column "voided=Scrapped"', "outstanding=5"),
    ('[a.json] [{"object":"invoice","number":"1","total":900,"amount_remaining":900,"amount_xq":400}]', '--answer "unused:a.json=ignore"', "outstanding=9"),
]  # fmt: skip


@pytest.mark.parametrize(("books", "expected"), READ)
def test_read_with_no_question(tool, books, expected):
    assert figures(tool("summarize", write_books(books))["totals"], expected) == expected


@pytest.mark.parametrize(("books", "flag", "expected"), ASKED)
def test_a_doubt_and_its_answer(invoice, tool, books, flag, expected):
    folder = write_books(books)
    ran = invoice("run", "summarize", "--data", folder)
    assert (ran.code, ran.out) == (3, "") and flag in ran.err, ran.err
    assert figures(tool("summarize", folder, *shlex.split(flag))["totals"], expected) == expected


def test_one_run_lists_every_doubt(invoice):
    books = "No,Date,Total,Status,Rebate / 1,03/04/2026,1.234,Parked,5 / 2,05/04/2026,7,Odd,"
    ran = invoice("run", "summarize", "--data", write_books(books))
    assert set(re.findall(r"^    (--[\w-]+)", ran.err, re.MULTILINE)) == {
        "--date-order",
        "--decimal",
        "--status",
        "--column",
    }
    assert all(value in ran.err for value in ("'03/04/2026'", "'1.234'", "'Parked'", "'Odd'", "'Rebate'"))


def test_a_name_given_once_for_a_group(invoice, tool):
    folder = write_books("Client,No,Total,Paid / Alder,1,100,0 / ,2,200,0 / Birch,3,50,0")
    assert "blank-names:invoices.csv=above" in invoice("run", "summarize", "--data", folder).err
    result = tool("summarize", folder, "customer=Alder", "--answer", "blank-names=above")
    assert result["totals"][0]["outstanding"] == "300.00"


def test_a_column_that_a_choice_pushes_out_is_a_doubt(invoice, tool):
    folder = write_books(f"{HEAD},Paid,Rebate / {A},200,50")
    ran = invoice("run", "summarize", "--data", folder, "--column", "paid=Rebate")
    assert ran.code == 3 and '"paid=Paid"' in ran.err
    both = tool("summarize", folder, "--column", "paid=Rebate", "--column", "paid=Paid")
    assert both["totals"][0]["outstanding"] == "750.00"


@pytest.mark.parametrize(
    ("books", "cause"),
    [
        (f"{BANK} / A-1,2026-12-01,250.00,,Alder,x", "no table of invoices"),
        ("Buchungstag;Auftraggeber;Verwendungszweck;Betrag;Saldo / 14.10.2026;A;RE 1;100,00;100,00", "bank statement"),
    ],
)
def test_money_received_is_not_a_list_of_invoices(invoice, books, cause):
    ran = invoice("run", "summarize", "--data", write_books(books))
    assert ran.code == 3 and cause in ran.err


@pytest.mark.parametrize(
    ("other", "options", "count"),
    [
        ("[Orders] Order,Client,Total / 9,Alder,40 / 10,Birch,5", [], 2),
        ("[Summary] Client,Total / Alder,40", [], 1),
        (f"[2025] {HEAD} / A-0,Cedar,2025-11-03,,50", ["--sheet", "Invoices"], 1),
        ("[Misc] Who,When,How much / Alder,2026-11-20,100", ["--answer", "table:*Misc=ignore"], 1),
        ("[Expenses] Date,Supplier,Amount / 2026-10-01,Rent Co,650", [], None),
    ],
)
def test_an_unused_table_counts_as_left_out_unless_it_cannot_be_owed(tool, other, options, count):
    assert tool("summarize", write_books(f"{WITH_PAID} {other}"), *options).get("left_out_count") == count


def test_a_table_or_a_total_that_setup_left_out_is_no_longer_counted(invoice):
    assert (
        invoice(
            "setup", write_books(f"{WITH_PAID} / Total,,,,1500,400 [Summary] Month,Invoiced / Oct,1000 / Nov,500")
        ).code
        == 0
    )
    ran = invoice("run", "summarize", "--json")
    assert not ran.json.get("left_out_count") and "not used" not in ran.err


def test_ids_that_a_spreadsheet_rounded_tell_no_one_apart(tool):
    books = "No,Client,Customer ID,Total,Paid / 1,Alder,3.35522E+18,5,0 / 2,Birch,3.35522E+18,7,0"
    assert [group["customer"] for group in tool("summarize group_by=customer", write_books(books))["groups"]] == [
        "Birch",
        "Alder",
    ]


def test_a_vendors_ids_tell_namesakes_apart(tool):
    head = "Invoice ID,Invoice Number,Invoice Status,Customer Name,Customer ID,Total,Balance"
    books = write_books(f"{head} / 1,A-1,Open,Red Lion,11,5,5 / 2,A-2,Open,Red Lion,12,7,7")
    assert [group["outstanding"] for group in tool("summarize group_by=customer", books)["groups"]] == ["7.00", "5.00"]


@pytest.mark.parametrize(("answer", "days"), [("swapped", "2026-12-02 2026-12-03"), ("right", "2026-02-12 2026-03-12")])
def test_dates_that_a_spreadsheet_may_have_swapped(invoice, tool, answer, days):
    books = write_books("[Sales] No,Date,Total / 1,30/11/2026,1 / 2,2026-02-12,2 / 3,2026-03-12,3 / 4,14/12/2026,4")
    flag = f"workbook-dates:books.xlsx/Sales={answer}"
    assert flag in invoice("run", "summarize", "--data", books).err
    assert invoice("setup", books, "--answer", flag).code == 0
    assert (
        " ".join(one["issue_date"] for one in tool("list_invoices sort=number")["invoices"])
        == f"2026-11-30 {days} 2026-12-14"
    )


@pytest.mark.parametrize("others", ["", " / 3,Birch,4.11111E+18,7,0 / 4,Birch,5.22222E+18,8,0"])
def test_rounded_ids_that_differ_tell_namesakes_apart(tool, others):
    books = f"No,Client,Customer ID,Total,Paid / 1,Alder,4.11111E+18,5,0 / 2,Alder,5.22222E+18,6,0{others}"
    groups = tool("summarize group_by=customer", write_books(books))["groups"]
    assert len(groups) == (4 if others else 2)


@pytest.mark.parametrize(
    ("second", "count"), [("Alder Homes Ltd,4.11111E+18", 2), ("Alder Ltd,4111112345678901234", 1)]
)
def test_a_rounded_id_neither_joins_nor_splits_customers_across_exports(tool, second, count):
    head = "No,Client,Customer ID,Total,Paid"
    books = write_books(f"[nov.csv] {head} / 1,Alder Ltd,4.11111E+18,5,0 [dec.csv] {head} / 2,{second},7,0")
    assert len(tool("summarize group_by=customer", books)["groups"]) == count


def test_one_rounded_id_leaves_the_others_to_tell_namesakes_apart(tool):
    books = "No,Client,Customer ID,Total,Paid / 1,Alder,1001,5,0 / 2,Alder,1002,6,0 / 3,Birch,3.35522E+18,7,0"
    groups = tool("summarize group_by=customer", write_books(books))["groups"]
    assert [group["customer"] for group in groups] == ["Birch", "Alder (1002)", "Alder (1001)"]


def test_a_currency_is_no_meaning_of_a_status(invoice):
    ran = invoice("summarize", "--data", write_books(f"{HEAD},Status / {A},Odd"), "--status", "Odd=EUR")
    assert ran.code == 3 and "is not a known status" in ran.err


@pytest.mark.parametrize(("before", "after", "held"), [("Chased", "Disputed", 1), ("Disputed", "", 0)])
def test_the_later_of_two_exports_says_whether_an_invoice_is_held(tool, before, after, held):
    weeks = f"[week1.csv] {HEAD},Paid,Status / {A},0,{before} [week2.csv] {HEAD},Paid,Status / {A},0,{after} / {B},0,"
    assert len(tool("chase", write_books(weeks))["held"]) == held


def test_a_renamed_customer_has_the_name_and_address_of_the_later_export(invoice, tool):
    renamed = A.replace("Alder", "Cedar")
    weeks = f"[week1.csv] {HEAD},Paid,Email / {A},0,a@a.example [week2.csv] {HEAD},Paid,Email / {renamed},0,c@c.example / {B},0,"
    assert "'Alder', 'Cedar'" in invoice("chase", "--data", write_books(weeks)).err
    invoice("remind", "--data", "books", "--answer", "repeats=copies")
    letter = Path("reminders/cedar.eml").read_text(encoding="utf-8")
    assert "Dear Cedar" in letter and "c@c.example" in letter and "Alder" not in letter


def test_money_on_account_is_unapplied_credit_though_it_is_no_credit_note(invoice):
    payments = "P-1,Alder,Payment,-30,-30 / P-2,Alder,Payment,-40,-40"
    books = write_books(f"No,Client,Type,Total,Balance / 1,Alder,Invoice,500,500 / {payments}")
    shown = invoice("list_invoices", "state=credit_note", "--data", books).out
    assert "Unapplied credit: 70.00" in shown and "no credit note" not in shown


def test_an_applied_credit_note_is_one_line_of_a_statement_under_its_own_number(tool):
    credits = "[Abonos] Nº abono,Fecha,Cliente,Factura rectificada,Importe / R-1,2026-11-20,Alder,A-1,200"
    shown = tool("statement Alder", write_books(f"[Invoices] {HEAD},Paid / {A},0 {credits}"))
    assert [(line["invoice_number"], line["balance"]) for line in shown["entries"]] == [
        ("A-1", "1000.00"),
        ("R-1", "800.00"),
    ]
    assert shown["totals"][0]["credited"] == "200.00"


def test_a_hold_on_another_sheet_is_not_lifted_by_a_blank(tool):
    books = f"[Invoices] {HEAD},Paid,Status / {A},0, / {B},0, [Queries] {HEAD},Paid,Status / {A},0,Disputed"
    assert [held["reason"] for held in tool("chase", write_books(books))["held"]] == ["disputed"]


def test_a_counter_of_rows_is_not_the_number_where_there_is_another(tool):
    books = "No.,V.No.,Client,Total / 1,S-71,Alder,5 / 2,S-74,Alder,6 / 3,S-75,Birch,7"
    assert {row["invoice_number"] for row in tool("list_invoices", write_books(books))["invoices"]} == {
        "S-71",
        "S-74",
        "S-75",
    }


def test_rounded_ids_that_still_differ_join_a_list_of_customers(tool):
    customers = "[customers.csv] Customer ID,Customer,Email / 3.35522E+18,Alder,a@a.example"
    books = write_books(f"[invoices.csv] Invoice,Customer ID,Total,Paid / 1,3.35522E+18,5,0 {customers}")
    assert [group["customer"] for group in tool("summarize group_by=customer", books)["groups"]] == ["Alder"]


def test_a_vendors_pattern_does_not_vouch_for_a_column_that_cancels(invoice):
    head = "Invoice ID,Invoice Number,Invoice Status,Customer Name,Customer ID,Total,Balance,Void Date"
    ran = invoice("summarize", "--data", write_books(f"{head} / 7,A-1,Open,Alder,1,5,5,2026-11-01"))
    assert ran.code == 3 and "'Void Date'" in ran.err


def test_a_footer_with_all_that_a_reading_requires_is_still_a_total(tool, file):
    file("No,Client,Total\n1,Alder,100\n2,Birch,200\n,,300\n")
    entry = (
        'name = "invoices.csv"\nrequires = ["Total"]\ncolumns = { number = "No", customer = "Client", total = "Total" }'
    )
    file(f'version = 2\ndata = ["invoices.csv"]\n[[tables]]\n{entry}\n', "invoice.toml")
    assert tool("summarize")["totals"][0]["invoiced"] == "300.00"
