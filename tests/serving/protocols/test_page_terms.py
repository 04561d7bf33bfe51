"""An owner's terms, through the routes that the page uses."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from raytm import Glossary

PAIR = {"pair": "en:fr"}
RICH = """en,fr,status,domain,case sensitive,match,advisory,part of speech,gender,forms
fever,fièvre,preferred,medicine,,,,noun,f,fièvres
fever,pyrexie,forbidden,medicine,,,,,,
cell,cellule,,biology; medicine,,,,,,
cell,pile,,electronics,,exact,,,,
Insert,Insertion,,,yes,,yes,,,
Slack,Slack,do-not-translate,,,,,,,
fever pitch,,not-a-term,,,,,,,
,ben,forbidden,,,,,,,
=SUM,=SOMME,,,,,,,,
007,0007,,,,,,,,
"""


def term(text):
    return text and dict(zip(("source", "target"), text.split(">"), strict=True))


def change(server, new=None, old=None, **more):
    body = PAIR | {"new": term(new), "old": term(old)} | more
    return server.post("/api/terms", json=body).status_code


def listed(server, **asked):
    rows = server.get("/api/terms", params=PAIR | asked).json()["rows"]
    return [f"{row['source']}>{row['target']}" for row in rows]


def imported(server, name, content, **fields):
    return server.post("/api/terms/import", data=PAIR | fields, files={"file": (name, content)})


def glossary_id(server):
    return server.get("/api/workspace").json()["pairs"][0]["glossary"]


def test_people_who_edit_at_once_undo_nothing_of_each_other(start):
    server, terms = start(), [f"word{at}>mot{at}" for at in range(8)]
    with ThreadPoolExecutor(8) as people:
        assert {*people.map(lambda each: change(server, each), terms * 2)} == {204}
    assert listed(server) == terms
    assert change(server, "word1>un", "word1>mot1") == 204
    assert change(server, "word1>premier", "word1>mot1") == 410
    assert change(server, "Word1>premier") == 409
    assert listed(server, search="word1") == ["word1>un"]
    assert change(server, "word1>premier", rivals="keep") == 204
    assert listed(server, search="word1") == ["word1>premier", "word1>un"]
    assert change(server, "word1>1er", rivals="replace") == 204
    assert listed(server, search="word1") == ["word1>1er"]


def test_an_acronym_and_a_word_are_two_terms_of_a_glossary_whose_id_lasts(start):
    server = start()
    change(server, "US>États-Unis")
    id = glossary_id(server)
    change(server, old="US>États-Unis")
    assert [change(server, each) for each in ("US>États-Unis", "us>nous")] == [204, 204]
    assert glossary_id(server) == id
    terms = server.line("Join us in the US.", glossaries=[id])["terms"]
    assert [each["targets"] for each in terms] == [["nous"], ["États-Unis"]]


def test_the_table_has_the_servers_terms_among_the_owners(start, tmp_path):
    (tmp_path / "terms.csv").write_text(
        "".join(f"b{at:02},é{at:02}\n" for at in range(60)), "utf-8"
    )
    server = start(glossary=[str(tmp_path / "terms.csv")])
    for each in "Cold>rhume", "ache>l’élancement":
        change(server, each)
    assert listed(server)[:2] == ["ache>l’élancement", "b00>é00"]
    assert listed(server, start=50)[::11] == ["b49>é49", "Cold>rhume"]
    assert listed(server, sort="target", descending=True)[1:3] == ["ache>l’élancement", "b59>é59"]
    assert listed(server, search="L'ELAN") == ["ache>l’élancement"]
    assert (listed(server, search="%"), len(listed(server, whose="own"))) == ([], 2)


def test_a_termbase_is_exported_with_all_that_it_said(start, tmp_path):
    server = start(domain=["general"])
    (tmp_path / "rich.csv").write_text(RICH, "utf-8")
    assert imported(server, "rich.csv", RICH).json()["rows"] == 10
    # A client that knows only sources and targets leaves the rest as it is.
    pair = {"source_lang": "en", "target_lang": "fr", "entries": "007\t0007"}
    assert server.patch(f"/v3/glossaries/{glossary_id(server)}", json={"dictionaries": [pair]}).ok
    (tmp_path / "back.xlsx").write_bytes(server.get("/api/terms/export", params=PAIR).content)
    before, after = (
        Glossary.load(tmp_path / name, "en", "fr") for name in ("rich.csv", "back.xlsx")
    )
    assert after.to_json() == before.to_json()
    terms = server.line("A cell in Slack", glossaries=[glossary_id(server)])["terms"]
    assert [each["source"] for each in terms] == ["Slack"]


def test_an_import_says_what_is_wrong_and_logs_none_of_it(start, caplog):
    server = start()
    content = "en,fr,status\nfever,fièvre,\nfever,fièvre,\ncough,,\nrash,éruption,secret\n"
    answer = imported(server, "terms.csv", content).json()
    assert [(each["place"], each["source"]) for each in answer["problems"]] == [
        ("line 3", "fever"),
        ("line 4", "cough"),
    ]
    assert "secret" in answer["warnings"][0] and "secret" not in caplog.text
    assert imported(server, "new.tsv", "fever\tpyrexie\nache\tdouleur\n").status_code == 409
    assert listed(server) == ["fever>fièvre", "rash>éruption"]


@pytest.mark.parametrize(
    ("content", "advice", "remedy"),
    [
        ("fever,fièvre\n".encode("cp1252"), "choose its encoding", {"encoding": "cp1252"}),
        ("fièvre,fever\ngenou,knee\npoumon,lung\n", "2,1 under Columns", {"columns": "2,1"}),
        ("de,es\nfever,fièvre\n", "1,2 under Columns", {"columns": "1,2"}),
    ],
)
def test_a_refused_import_names_a_remedy_that_the_page_has(start, content, advice, remedy):
    server = start()
    message = imported(server, "mine.csv", content).json()["message"]
    assert message.startswith("mine.csv") and advice in message and "--" not in message
    assert imported(server, "mine.csv", content, **remedy).ok
    assert "fever>fièvre" in listed(server)
