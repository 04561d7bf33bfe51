import re
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from raytm.languages.language import Language
from raytm.segments.excerpts import Excerpt
from raytm.segments.hoisting import HoistedMessage, Passage

TOKEN = re.compile(r"'#'|\{(\w), (plural|select),(?: offset:(\d))?|\{(\w), number\}|.")
SELECTOR = re.compile(r" (\S+) \{")


def formatted(message, values):
    """What ICU would print, read in a way that shares nothing with the product."""

    def text(at, number):
        printed = ""
        while at < len(message) and message[at] != "}":
            token = TOKEN.match(message, at)
            at = token.end()
            if token[1]:
                value, branches = values[token[1]], {}
                count = value - int(token[3] or 0) if token[2] == "plural" else None
                while selector := SELECTOR.match(message, at):
                    branches[selector[1]], at = text(selector.end(), count)
                    at += 1
                keys = (value,) if count is None else (f"={value}", "one" * (count == 1))
                printed += next((branches[k] for k in keys if k in branches), branches["other"])
                at += 1
            elif token[4]:
                printed += str(values[token[4]])
            elif token[0] == "#" and number is not None:
                printed += str(number)
            else:
                printed += token[0].strip("'")
        return printed, at

    printed, end = text(0, None)
    assert end == len(message)
    return printed


def selection(head, selectors, branch):
    chosen = st.lists(st.sampled_from(selectors), unique=True).map(lambda some: [*some, "other"])
    branches = chosen.flatmap(lambda keys: st.fixed_dictionaries(dict.fromkeys(keys, branch)))
    return branches.map(lambda own: head + "".join(f" {k} {{{v}}}" for k, v in own.items()) + "}")


def phrases(inner):
    counted = st.builds("{}{}".format, st.sampled_from(["# ", ""]), inner.map(without_signs))
    return st.one_of(
        st.lists(inner, max_size=3).map("".join),
        inner.map("<b>{}</b>".format),
        selection("{g, select,", ["f", "m"], inner.map(without_signs)),
        selection("{a, plural,", ["=0", "=1", "one"], counted),
        selection("{b, plural, offset:1", ["=2", "one"], counted),
    )


def without_signs(text):
    """Libraries disagree on a # in a select that is in a plural, so only outer text has one."""
    return text.replace("no#", "no")


MESSAGES = st.recursive(st.sampled_from(["cat ", "Go. ", "and ", "no# "]), phrases, max_leaves=8)


@settings(max_examples=150)
@given(st.lists(MESSAGES, min_size=1, max_size=3).map("".join))
def test_a_hoisted_message_prints_what_its_source_prints(line):
    parts = HoistedMessage(Excerpt.of(line), Language.of("en")).parts
    hoisted = "".join(part.excerpt.text if isinstance(part, Passage) else part for part in parts)
    for values in product("fmx", (0, 1, 5), (2, 3)):
        given_values = dict(zip("gab", values, strict=True))
        assert formatted(hoisted, given_values) == formatted(line, given_values)
