from raytm.cli.tables import format_table


def test_columns_line_up_on_the_screen_and_numbers_stand_to_the_right():
    rows = [("corpus", "read", "note"), ("疫苗", "7", "")]
    assert format_table(rows, numeric=[1]) == "corpus  read  note\n疫苗       7"


def test_a_row_stays_one_line_of_plain_text_on_a_narrow_colour_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    cells = ["[bold]a[/red] :smile:", "long " * 100 + "end"]
    assert format_table([cells]) == "  ".join(cells)
    assert format_table([["a\nb\x1b[31m"]]) == "a b [31m"
