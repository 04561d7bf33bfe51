import io

import pytest
import xlsxwriter

CELLS = {"A1": "alpha", "A2": "beta", "B1": "gamma", "B2": "delta", "C1": "epsilon", "C2": "zeta"}


@pytest.fixture
def kept(translated):
    """The cells that stay, once a function has added something to their sheet."""

    def translate(add):
        with xlsxwriter.Workbook(content := io.BytesIO()) as book:
            sheet = book.add_worksheet("My data")
            for cell, text in CELLS.items():
                sheet.write(cell, text)
            add(book, sheet)
        translated("a.xlsx", content.getvalue())
        return " ".join(cell for cell, text in CELLS.items() if text not in translated.sources)

    return translate


@pytest.mark.parametrize(
    ("formulas", "cells"),
    [
        (['COUNTIF(A:A,"al*")'], "A1 A2"),
        (['IF(ISNUMBER(SEARCH("ta",B2)),A1,A2)'], "B2"),
        (["SUM(A1:C2)+COUNTA(A:A)", 'IF(A1="","",A1&B1)', "C1>0"], ""),
        (["A1=B1"], "A1 B1"),
        (["VLOOKUP(C1,A1:B2,2,0)"], "A1 A2 C1"),
        (["LEN(VLOOKUP(1,A1:C2,3,0))"], "A1 A2 C1 C2"),
        (["A1&B1", "LEFT(E1,2)"], "A1 B1"),
        (['SUMIFS(C1:C2,A1:A2,"<>x")'], "A1 A2"),
        (["INDEX(B1:B2,MATCH(1,A1:A2,0))"], "A1 A2"),
        (["LEN('my data'!$B$1)", "LEN(Other!A1)"], "B1"),
        (['INDIRECT(B1&"!A1")'], "B1"),
        (['LEN(INDIRECT("C"&ROW()))'], "A1 A2 B1 B2 C1 C2"),
        (["LEN(OFFSET(B1,1,0))"], "B1 B2"),
        (["MATCH(1,choices,0)"], "C1 C2"),
    ],
)
def test_a_cell_stays_if_a_formula_reads_its_words(kept, formulas, cells):
    def add(book, sheet):
        book.define_name("choices", "='My data'!$C$1:$C$2")
        for row, formula in enumerate(formulas):
            sheet.write_formula(row, 4, formula)

    assert kept(add) == cells


def test_cells_that_rules_read_stay(kept):
    def highlight(book, sheet):
        sheet.conditional_format("E1:E2", {"type": "formula", "criteria": '=LEFT($B1)="x"'})
        sheet.conditional_format("A1:C2", {"type": "no_blanks"})

    def validate(book, sheet):
        sheet.data_validation("A1", {"validate": "list", "source": "=$C$1:$C$2"})

    def filter(book, sheet):
        sheet.autofilter("A1:C2")
        sheet.filter_column(1, "x == d*")

    assert [*map(kept, (highlight, validate, filter))] == ["B1 B2", "A1 C1 C2", "B2"]


def test_a_column_that_a_formula_names_stays(kept):
    def add(book, sheet):
        columns = [{"header": CELLS[cell]} for cell in ("A1", "B1", "C1")]
        sheet.add_table("A1:C2", {"name": "Bills", "columns": columns})
        sheet.write("E1", '=COUNTIF(Bills[gamma],"d*")+SUM(Bills[alpha])')

    assert kept(add) == "A1 B1 B2"
