import re

import pytest

from raytm.core.errors import InputError


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>\n  Take <b>two</b>\n  pills.\n</p>", "<p>\n  TAKE <b>TWO</b> PILLS.\n</p>"),
        ("<li>One<li>Two<ul><li>Three</ul>", "<li>ONE<li>TWO<ul><li>THREE</ul>"),
        ("<p>Run <code>ls -l</code> now</p>", "<p>RUN <code>ls -l</code> NOW</p>"),
        (
            "<pre>keep <b>me</b></pre><style>a{}</style>go",
            "<pre>keep <b>me</b></pre><style>a{}</style>GO",
        ),
        ("<script>if (a<b) say('hi')</script>hi", "<script>if (a<b) say('hi')</script>HI"),
        ('Use <i translate="no">Acme</i> here', 'USE <i translate="no">Acme</i> HERE'),
        ("<p class='a notranslate'>keep<p>next", "<p class='a notranslate'>keep<p>NEXT"),
        (
            "<div translate=no><p>keep</p><p translate=yes>go</p></div>",
            "<div translate=no><p>keep</p><p translate=yes>GO</p></div>",
        ),
        (
            "See <a href=x title='a map'>this <img alt=dog src=y> one</a>.",
            'SEE <a href=x title="A MAP">THIS <img alt="DOG" src=y> ONE</a>.',
        ),
        (
            '<meta name="description" content="a page">',
            '<meta name="description" content="A PAGE">',
        ),
        ('<meta name="viewport" content="wide">', '<meta name="viewport" content="wide">'),
        (
            "<textarea placeholder=say>kept</textarea>",
            '<textarea placeholder="SAY">kept</textarea>',
        ),
        ("say <q lang=de>ja</q> <b lang=en>now</b>", 'SAY <q lang=de>ja</q> <b lang="fr">NOW</b>'),
        ("one<br>\n two <!-- note --> three", "ONE<br>\n TWO <!-- note --> THREE"),
        ("fish &amp; chips &lt; 5", "FISH &amp; CHIPS &lt; 5"),
        (
            "Hi {{ a|f:'&' }}{% if a > b %}you{% endif %}",
            "HI {{ a|f:'&' }}{% if a > b %}YOU{% endif %}",
        ),
        ("about 10<sup>6</sup> cells", "ABOUT 10<sup>6</sup> CELLS"),
        ("<![if IE]>old<![endif]>", "<![if IE]>OLD<![endif]>"),
        ("<html lang=en-GB>\r\n<title>home</title>", '<html lang="fr">\r\n<title>HOME</title>'),
    ],
)
def test_only_the_words_change(translated, page, expected):
    assert translated("a.html", page) == expected


def test_a_sentence_and_its_term_run_across_inline_tags(translated):
    def change(text):
        return {"A dry cough is common.": "Une toux sèche est fréquente."}[text]

    page = "<p>A <b>dry</b>\n cough is common.</p>"
    written = translated("a.html", page, change=change, glossary={"dry cough": "toux sèche"})
    [(source, translation)] = translated.segments
    [term] = translation.terms
    assert (source[term.start : term.end], term.status) == ("dry cough", "exact")
    assert written.replace("<b>", "").replace("</b>", "") == "<p>Une toux sèche est fréquente.</p>"


def test_the_links_of_a_menu_are_translated_one_by_one(translated, translator_with):
    translator = translator_with()
    written = translated("a.html", "<a>home</a> | <a>help</a>", translator)
    assert written == "<a>HOME</a> | <a>HELP</a>"
    assert [text.strip(" |") for text in translator.engine.asked] == ["home", "help"]


def test_a_translation_stays_text(translated):
    written = translated("a.html", "<p title=hi>hi</p>", change=lambda _: '<script> & "x"')
    assert written == ('<p title="&lt;script&gt; &amp; &quot;x&quot;">&lt;script&gt; &amp; "x"</p>')


def test_a_page_keeps_its_encoding_and_refers_to_what_that_lacks(translated):
    page = "<meta charset=windows-1252><p>café</p>".encode("cp1252")
    written = translated("a.html", page, change=lambda text: f"{text} ż")
    assert written == "<meta charset=windows-1252><p>café &#380;</p>".encode("cp1252")


def test_a_page_in_arabic_runs_from_right_to_left(translated):
    assert translated("a.html", "<html>hi", target="ar") == '<html lang="ar" dir="rtl">HI'


def test_endless_nesting_is_refused(translated):
    with pytest.raises(InputError, match="nest more than 500 deep"):
        translated("a.html", "<div>" * 501)


@pytest.mark.parametrize(
    "template",
    [
        "<p>«hello» <?php echo $user->name; ?>, «go»</p>",
        "<p>«hello» <%= user.first_name %>, «go»</p>",
        "<?php if ($a < $b && $c > 1): ?>\n<p>«go»</p><?php else: ?>«stop»<?php endif ?>",
        '<p>«go»</p><?php\necho "<p>open to the end</p>";',
        '<a href="<?= url("a") ?>" title="«go» <%= a > b %>">«go»</a>',
        "<img alt='«see» {{ name(\"a b\") }}'>",
        "{# a note #}«go» {{ f({a: 'b c'}) }} ${user.first} {{!-- <b>note</b> --}}",
        "«write» &#123;&#123; a }}",
        "{{#if user}}«go»{{else}}«stop»{{/if}}",
        "{% comment %}a <b>note</b>{% endcomment %}«go»",
        "@if (a > b) {\n<b>«go»</b>\n} @else {\n«stop» @Model.user\n}",
        "<p>{n, plural, one {«last day»} other {{{n}} «days»}}</p>",
        '<html lang="{{ page.lang }}"><p lang="<?= $l ?>">«go»</p>',
        "<option value=s>«small»</option><input type=submit name=do value=save>",
        "<p>«name»:&nbsp;&nbsp;&nbsp;«date»: 5&nbsp;«mg»</p>",
    ],
)
def test_code_and_values_stay(translated, template):
    expected = re.sub("«(.*?)»", lambda words: words[1].upper(), template)
    assert translated("a.html", re.sub("[«»]", "", template)) == expected


def test_an_option_submits_what_it_did(translated):
    written = translated(
        "a.html", "<select><option> a &amp; b </option><option selected>c</select>"
    )
    assert written == (
        '<select><option value="a &amp; b"> A &amp; B </option>'
        '<option selected value="c">C</select>'
    )


def test_an_option_whose_text_changes_submits_the_new_one(tmp_path, translator_with):
    for size in "small", "tiny":
        (tmp_path / "en.html").write_text(f"<p>size</p><select><option>{size}</option></select>")
        translator_with().translate_document(tmp_path / "en.html", tmp_path / "fr.html")
    assert '<option value="tiny">TINY</option>' in (tmp_path / "fr.html").read_text()


@pytest.mark.parametrize(
    ("page", "sentences"),
    [
        ("It is <span hidden>not </span>safe.", ["not", "It is safe."]),
        ("You <del>must not</del> <ins>may</ins> go.", ["must not", "You may go."]),
        ("<s>All of <b>it</b>.</s>", ["All of it."]),
        ("Press <button>Save</button> to go on.", ["Save", "Press {x1} to go on."]),
        ("Name <button>Go</button>", ["Go", "Name"]),
        ("<span>Price</span><span>Total</span>", ["Price", "Total"]),
        ("The red<sup><a href=#n>2</a></sup> house", ["The red house"]),
        ("Price&nbsp;&nbsp;&nbsp;Total", ["Price", "Total"]),
        ("Take&nbsp; it", ["Take\xa0 it"]),
    ],
)
def test_a_sentence_is_what_a_reader_sees_as_one(translated, translator_with, page, sentences):
    translated("a.html", page, translator := translator_with())
    assert sorted(translator.engine.asked) == sorted(sentences)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        "<div><font>"
        + "take one tablet with a <b>glass</b> of water, and rest. <br>\n".title() * 400
        + "</font></div>",
        "<p>" + "<b>ab</b> <i>cd</i> " * 1500 + "end</p>",
    ],
    ids=["lines", "tags"],
)
def test_a_huge_block_is_translated_and_updated(tmp_path, translator_with, page):
    source, output, translator = tmp_path / "en.html", tmp_path / "fr.html", translator_with()
    source.write_text(page)
    translator.translate_document(source, output)
    assert output.read_text() == re.sub(r">[^<]+", lambda text: text[0].upper(), page)
    translator.engine.asked.clear()
    translator.translate_document(source, output)
    assert not translator.engine.asked


def test_a_number_keeps_its_no_break_space(translated):
    page = "<p>See table&nbsp;3 for 0.5&nbsp;mg.</p>"
    written = translated("a.html", page, change=lambda _: "Voir le tableau 3 pour 0,5 mg.")
    assert written == "<p>Voir le tableau&nbsp;3 pour 0,5&nbsp;mg.</p>"


@pytest.mark.parametrize(
    ("page", "translation", "expected"),
    [
        ("The Acme<sup>®</sup> pump runs.", "La pompe Acme tourne.", "pompe Acme<sup>®</sup> "),
        ("Now read<sup>1</sup> it", "Puis d'abord ça", "d'abord<sup>1</sup> "),
    ],
)
def test_a_raised_mark_follows_its_whole_word(translated, page, translation, expected):
    assert expected in translated("a.html", page, change=lambda _: translation)
