import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from raytm.documents.document import Document
from raytm.segments.results import Translation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A title #\n\nOne line\nand more.\n", "# A TITLE #\n\nONE LINE AND MORE.\n"),
        (
            "Title\r\n=====\r\n\r\n> a b  \r\n> c d\r\n",
            "TITLE\r\n=====\r\n\r\n> A B  \r\n> C D\r\n",
        ),
        ("- [x] done\n  1. an *old* one\n", "- [x] DONE\n  1. AN *OLD* ONE\n"),
        ("| a | a \\| b |\n|---|---|\n| `c` | d |\n", "| A | A \\| B |\n|---|---|\n| `c` | D |\n"),
        (
            "```\ncode\n```\n\n    code\n\nRun `ls` now",
            "```\ncode\n```\n\n    code\n\nRUN `ls` NOW",
        ),
        ('See [the map](a_b.md "map") now', 'SEE [THE MAP](a_b.md "map") NOW'),
        ("See [faq] now\n\n[faq]: /faq\n", "SEE [FAQ][faq] NOW\n\n[faq]: /faq\n"),
        ("[![a dog](d.png)](big.png)", "[![A DOG](d.png)](big.png)"),
        (
            "Go to <http://a.b/c> or http://a.b/_c_d now",
            "GO TO <http://a.b/c> OR http://a.b/_c_d NOW",
        ),
        ("Read [it]({{ site.url }}/a) by {{ a_b }}", "READ [IT]({{ site.url }}/a) BY {{ a_b }}"),
        ("{% if a %}\nhello\n{% endif %}\n", "{% if a %}\nHELLO\n{% endif %}\n"),
        (
            "> [!NOTE]\n> mind this[^a].\n\n[^a]: a note here",
            "> [!NOTE]\n> MIND THIS[^a].\n\n[^a]: A NOTE HERE",
        ),
        ("## Set up {#set-up}\n## Go[[go]]", "## SET UP {#set-up}\n## GO[[go]]"),
        ("Press <kbd>Esc</kbd> or <b>stop</b> it", "PRESS <kbd>Esc</kbd> OR <b>STOP</b> IT"),
        ('<div>\n<img alt="a dog">\nhi\n</div>\n', '<div>\n<img alt="A DOG"> HI\n</div>\n'),
        ("import A from './a'\n\nhi", "import A from './a'\n\nHI"),
        ("1\\. not a \\*list\\*", "1\\. NOT A \\*LIST\\*"),
        (
            "---\nlang: en\ntitle: a page\nslug: a page\ndescription: >\n  one\n  two\n---\nhi",
            '---\nlang: fr\ntitle: A PAGE\nslug: a page\ndescription: "ONE TWO"\n---\nHI',
        ),
    ],
)
def test_only_the_words_change(translated, text, expected):
    assert translated("a.md", text) == expected


def test_emphasis_that_ends_up_inside_a_word_still_shows(tmp_path):
    (path := tmp_path / "a.md").write_text("a _big_ dog")
    document = Document(path, ("en", "zh"))
    content, _ = document.fill({document.units[0].id: Translation("一只<g1>大</g1>狗")})
    assert content.decode() == "一只<em>大</em>狗"


@given(st.lists(st.sampled_from([*"*_`[]()<>&#-+=~!\\|. ", "a", "1", "amp;"]), min_size=1))
def test_any_translation_is_read_back_as_text(tmp_path_factory, parts):
    text, path = "".join(parts).strip() or "a", tmp_path_factory.getbasetemp() / "any.md"
    path.write_text("hello")
    document = Document(path, ("en", "fr"))
    content, _ = document.fill({document.units[0].id: Translation(text)})
    tokens = MarkdownIt().enable("strikethrough").parse(content.decode())
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert [(token.type, token.content) for token in tokens[1].children] == [("text", text)]


def test_a_link_inside_html_stays_a_link(translated, translator_with):
    translator = translator_with(lambda text: text.upper().replace("(", " ("))
    text = '<p markdown="1">See [the guide](https://example.org/a) &lt;now</p>\n'
    expected = '<p markdown="1">SEE [THE GUIDE](https://example.org/a) &lt;NOW</p>\n'
    assert translated("a.md", text, translator) == expected
