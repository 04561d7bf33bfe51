import re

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


def both(template):
    """A page and its translation. The words to translate are between guillemets."""
    return re.sub("[«»]", "", template), re.sub("«(.*?)»", lambda words: words[1].upper(), template)


@pytest.mark.parametrize(
    "template",
    [
        '!!! warning "«keep it cold»"\n\n    «store it»\n\n        code here\n\n«then go»',
        '=== "«first»"\n\n    ???+ tip inline "«tip»"\n        - «ask»\n\n    ```\n    a\n    ```',
        "- «item»\n\n    !!! note\n        «a note»\n",
        "::: tip\n«mind it»\n:::\n\n:::note[«a title»]{.a}\n«go»\n:::\n::: details «open me»\n:::",
        "/// note | «a title»\n    type: warning\n\n«go»\n///",
        "::: package.module\n    options:\n      show_source: true\n\n«go»",
        "«term»\n: «its sense»\n\n«other»\n:   «one»\n\n    «two»",
        "«go»[^a]\n\n[^a]: «word»\n\n    «more words»\n",
        '*[HTML]: «hyper text»\n\n[TOC]\n\n--8<-- "some file.md"',
        "{% highlight python %}\nfor a in b:\n\n    # a note\n{% endhighlight %}\n«go»",
        "{{< highlight go >}}\nvar a\n\n* b\n{{< /highlight >}}\n\n«go»",
        '{{% notice title="«a tip»" kind="big box" %}}\n«mind» **«it»**\n{{% /notice %}}',
        '«see»\n{{< figure src="a b" caption="«a dog»" >}}\n{% include a.html content="«hi»" %}',
        "«use» `{% highlight %}` «and» `{% endhighlight %}`",
        "$$\na = b\n- c_d\n$$\n\n«so» \\(x_i\\) «is» $a_b$",
        "«press» ++ctrl+c++ «and» ==«mark»== ^^«this»^^ «for» H~2~O, @some_one",
        '«see» [«this»](a){ .button } «and» ![«it»](b){ width="3" } «or» [«that»][else.where]',
        "«you» ~~«must not»~~ «may» {--not--}{++«go»++}",
        '<div class="grid" markdown>\n- «one»\n- «two»\n</div>',
        "<div markdown>\n[«go»](a){ .big }\n</div>",
        "«write» {\\{ a }}",
        "«text»\n{: .note }\n\n* «toc»\n{:toc}",
        "---\n\ntitle: «a page» # a note\nparent: «the top»\nsummary: true\n---\n«go»",
        '{\n  "title": "«a page»",\n  "slug": "a page"\n}\n\n«go»',
        "Title: «a page»\nTags: one, two\n\n«go»",
    ],
)
def test_the_extensions_of_sites_keep_their_syntax(translated, template):
    page, expected = both(template)
    assert translated("a.md", page) == expected
    assert translated("a.md", page.replace("\n", "\r\n")) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "template",
    [
        "{/* check *this*\n\nnumber */}\n\n«it is» {price * 2} «or» {a ? '}' : `b c`} «euros»",
        '<Steps>\n  <Step title="«one»" id="a">\n    «open»\n\n    «keep»\n  </Step>\n</Steps>',
        "import {\n  A,\n} from 'a'\nexport const b = {\n\n  c: 'some words',\n}\n\n«go»",
        "<Tabs values={[\n{label: 'one > two'},\n\n]}>\n\n    - «an item»\n\n</Tabs>",
        "«see» <Badge a={1 > 0}>«this»</Badge> <Icon /> «and» <b style={{a: 1}}>«that»</b>",
        "<CodeBlock>\nfor a in b\n</CodeBlock>\n\n```js\n{ a\n```\n«go» `{` \\} «b» $a_{b}$",
        "## «set up» {#set-up}\n\n:::tip «mind»\n«go»\n:::",
    ],
)
def test_mdx_keeps_its_code(translated, template):
    page, expected = both(template)
    assert translated("a.mdx", page) == expected


def test_a_page_that_imports_a_component_is_mdx(translated):
    page, expected = both("import A from 'a'\n\n<A>\n\n    «it is» {b * 2}\n\n</A>")
    assert translated("a.md", page) == expected


def test_a_translation_is_no_mdx_code(translated):
    written = translated("a.mdx", "hello", change=lambda _: "export a < b }")
    assert written == "&#101;xport a &lt; b \\}"


def test_headings_keep_their_ids(translated):
    page = "# guide\n## use\n## use\n## q & a\n## own {#mine}\n"
    assert translated("a.md", page, change=lambda _: "titre") == (
        "# titre\n## titre {#use}\n## titre {#use-1}\n## titre {#q--a}\n## titre {#mine}\n"
    )
    written = translated("a.md", "# guide\n## use\n## use\n[go](#use_1)", change=lambda _: "mot")
    assert written == '# mot\n## <a id="use"></a>mot\n## <a id="use_1"></a>mot\n[mot](#use_1)'


def test_a_persons_heading_gains_its_id_when_a_link_needs_it(tmp_path, translator_with):
    source, output, translator = tmp_path / "en.md", tmp_path / "fr.md", translator_with()
    source.write_text("# user guide\n\nread it\n")
    translator.translate_document(source, output)
    output.write_text("# Le guide\n\nREAD IT\n")
    source.write_text("# user guide\n\nread it\n\n[top](#user-guide)\n")
    translator.translate_document(source, output)
    assert output.read_text().startswith('# <a id="user-guide"></a>Le guide\n')
