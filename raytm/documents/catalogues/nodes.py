"""What every catalogue is read into: a tree of keys, each of which knows where it is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from raytm.core.errors import InputError
from raytm.documents.catalogues.syntaxes import PLAIN, Syntax
from raytm.documents.job import Job
from raytm.segments.segment import Segment, Span


class Form(NamedTuple):
    """That of a plural."""

    category: str
    name: str = ""
    """What it shares with its other forms, if they stand among other keys."""
    is_ordinal: bool = False


@dataclass(slots=True)
class Node:
    """A key with its value. One with neither a text nor children is only copied."""

    key: str
    start: int
    end: int
    value: Span | None = None
    """What a translation replaces, if not all of it."""
    text: Segment | None = None
    """The value without the file's escapes."""
    syntax: Syntax = PLAIN
    children: "Sequence[Node]" = ()
    kind: Literal["keys", "list", "plural"] = "keys"
    """What its children are. A `plural` has only the forms of its language."""
    separator: str = ""
    """What stands between them."""
    note: str = ""
    """The developer's comment, which may state a limit on the length."""
    form: Form | None = None
    printf: bool | None = None
    is_null: bool = False
    is_optional: bool = False
    """Whether a translated file may do without it, if it is only copied."""


class Locale(NamedTuple):
    """Where a file names its language."""

    code: str
    span: Span
    new: str
    """What names the target language there."""


class Catalogue(NamedTuple):
    nodes: Sequence[Node]
    write: Callable[[Node, Segment], str]
    """A translation as the node's value."""
    locale: Locale | None = None
    warning: str = ""


def parents_in(nodes: Sequence[Node]) -> list[Node]:
    """Those that have children, at any depth."""
    parents = [node for node in nodes if node.children]
    for parent in parents:
        parents += (node for node in parent.children if node.children)
    return parents


def syntax_error(job: Job, text: str, at: int, format: str, remedy: str) -> InputError:
    line = text.count("\n", 0, at) + 1
    return InputError(f"{job.path}, line {line}: this is not {format}.\n{remedy}")
