import polars as pl
import pytest

from raytm.core.errors import InputError
from raytm.corpus.documents import with_documents
from raytm.corpus.files.readers import read_pairs
from raytm.corpus.read import in_batches
from raytm.corpus.settings import Corpus

TABLE = "en\tfr\tpage\na\tA\tx\nb\tB\t\nc\tC\ty\nd\tD\tx\n"
PAGE = "<p>Open the file.</p><p>Save the file.</p>"


def documents(folder, files, by, **keys):
    """The pairs' sources, document by document."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    paths = {key: folder / value for key, value in keys.items()}
    corpus = Corpus(name="c", holdout={"test": 1, "by": by}, **paths)

    def read(starts):
        return in_batches("c", read_pairs(corpus, "en", "fr", starts), 2)

    pairs = pl.concat(with_documents(corpus, ("en", "fr"), read))
    return [each["source"].to_list() for each in pairs.partition_by("document")]


@pytest.mark.parametrize("by", ["page", 3])
def test_a_column_names_the_document_and_an_empty_cell_goes_on_with_it(tmp_path, by):
    assert documents(tmp_path, {"a.tsv": TABLE}, by, path="a.tsv") == [["a", "b", "d"], ["c"]]


def test_each_file_of_a_glob_is_a_document(tmp_path):
    files = {"1.en": "a\nb\n", "1.fr": "A\nB\n", "2.en": "", "2.fr": "", "3.en": "c", "3.fr": "C"}
    assert documents(tmp_path, files, "file", source="*.en", target="*.fr") == [["a", "b"], ["c"]]


def test_each_file_of_a_folder_is_a_document(tmp_path):
    files = {
        "en/a.html": PAGE,
        "fr/a.html": "<p>Ouvrez le fichier.</p><p>Enregistrez le fichier.</p>",
        "en/alone.html": PAGE,
        "en/b.html": "<p>Close the window.</p>",
        "fr/b.html": "<p>Fermez la fenêtre.</p>",
    }
    assert documents(tmp_path, files, "file", source="en", target="fr") == [
        ["Open the file.", "Save the file."],
        ["Close the window."],
    ]


@pytest.mark.parametrize(
    ("name", "by", "message"),
    [
        ("a.tsv", "file", "does not have two documents"),
        ("a.tsv", "chapter", "holdout.by of c: .*no header with the columns chapter"),
        ("a.tsv", 7, "holdout.by of c: .*no row has 7 columns"),
        ("a.tmx", 3, "has no columns"),
    ],
)
def test_documents_that_cannot_be_told_apart_are_refused(tmp_path, name, by, message):
    with pytest.raises(InputError, match=message):
        documents(tmp_path, {name: TABLE}, by, path=name)
