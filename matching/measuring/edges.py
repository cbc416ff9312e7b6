"""Where a copy begins and ends, and whether a line, a field or a sentence does too."""

import re

from ..normalising.documents import Span

_WORD = re.compile(r"(?<!\\)[^\W_]|\n\n")
_LINE_START = re.compile(r"[^\w ,][ ]*$|^$")
_LINE_END = re.compile(r"[^\w\n\"]{0,8}(?:[\n\t\"|<]|\\n|',|$)")
_GOES_ON = re.compile(r"(?<![.?!:。？])(?:,? [a-z\d]|_\w| ?[-+*/^=(\[{<] ?[\w(\[{<])")
_LED_UP_TO = re.compile(r"(?:[a-z\d)] |[-+/^=]|[+=(] )\Z")
_CHOICE_LIST = re.compile(r"\W{1,12}(?:\w+:\W{1,12})?A[.):] .*\s\W{0,4}B[.):] ")
_LAST_MARKS = ("?", ".", "？", "。")


def with_punctuation(lead: str, trail: str, text: str, start: int, end: int) -> Span:
    """Widen a copy by what its target has before its first word and after its last, as far as the text has it too."""

    def reach(own: str, outside: str) -> int:
        """Escapes and quotation marks of another kind may stand among them."""
        done, gap = 0, _WORD.split(outside, 1)[0]
        for mark in "".join(own.split()):
            done = gap.find(mark, done) + 1 or done
        return done

    before, after = text[max(start - 3 * len(lead) - 4, 0) : start], text[end : end + 3 * len(trail) + 4]
    return start - (reach(lead[::-1], before[::-1]) if lead else 0), end + (reach(trail, after) if trail else 0)


def is_set_off(text: str, start: int, end: int) -> bool:
    before = text[max(start - 4, 0) : start].replace("\\n", "\n")
    return bool(_LINE_START.search(before) and _LINE_END.match(text, end))


def ends_question(text: str, end: int) -> bool:
    """Whether a question mark ends a copy, or its line does."""
    return text[end - 1] in "?？" or bool(_LINE_END.match(text, end))


def has_choice_list(text: str, end: int) -> bool:
    return bool(_CHOICE_LIST.match(text, end, end + 1000))


def runs_on(text: str, start: int, end: int) -> bool:
    return bool(_LED_UP_TO.search(text, max(start - 2, 0), start) or _GOES_ON.match(text, end))


def has_other_ending(own: str, text: str, end: int) -> bool:
    """Whether a question goes on where it should have its last mark, or its last bracket."""
    if own[-1] in "([{<)]}>":
        return bool(re.match(r" [(\[{<)\]}>]", text[end : end + 2]))
    return own.endswith(_LAST_MARKS) and bool(_GOES_ON.match(text, end))
