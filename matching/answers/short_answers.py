"""A number, a name, or yes or no: it counts as a whole word, where an answer stands."""

import re

from ...core.folding import fold
from ...core.sentences import ANSWER, Item
from .phrases import is_confirmed, is_field, is_marked, is_rejected, phrase_pattern, stands_alone
from .records import Answer, Record

_SAME = {"yes": "true", "true": "yes", "no": "false", "false": "no"}
_TELLING = 15  # folded characters, from which an answer is not there by chance
_REPLY = 60  # characters after a number, within which a reply that ends with it ends
_END_OF_REPLY = re.compile(rf"[^\d\"\n]{{0,{_REPLY}}}(?:\"|\s*$|\n\n)")
_SENTENCE = re.compile(r"(?:\w+[^\w\n:]+\w+[^\w\n:]+|= ?\W*)$")  # leads up to the number, unlike `Page` or `Views:`
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+")
_ANY_VALUE = re.compile(r"(?<![\w.])\d[\d,.]*|\b(?:yes|no|true|false)\b", re.IGNORECASE)


def read_short_answer(item: Item, record: Record) -> Answer | None:
    if not item.short_answers:
        return None
    answers = [*item.short_answers, *filter(None, (_SAME.get(answer.lower()) for answer in item.short_answers))]
    pattern, text = phrase_pattern(*answers), record.text
    is_held = bool(pattern.search(f"{item.context or ''}\n{item.question}"))  # so it is there in any case
    marked = (match for match in _ANY_VALUE.finditer(text, record.cut) if is_marked(text, match.start()))
    other = next((match for match in marked if not is_rejected(item.question, text, *match.span())), None)
    for match in pattern.finditer(text):
        start, end = match.span()
        is_yes_or_no = match[0].lower() in _SAME
        is_part = other and other.start() < start < other.end() and _THOUSANDS.match(other[0])  # 216 in `1,216`
        if is_part or is_rejected(item.question, text, start, end):
            found = False
        elif is_marked(text, start) or stands_alone(text, start, end) or is_confirmed(item.question, text, start, end):
            found = True
        elif is_yes_or_no:  # a reply begins with it
            found = start > record.cut and not any(map(str.isalnum, text[record.cut : start]))
        else:
            is_conclusion = (
                start > record.cut
                and not other
                and _END_OF_REPLY.match(text, end)
                and _SENTENCE.search(text, max(start - 60, 0), start)
            )
            found = not is_held and bool(len(fold(match[0])) >= _TELLING or is_field(text, start, end) or is_conclusion)
        if found:
            return Answer(ANSWER, True, 1.0, [record.mark(start, end)])
    return other and Answer(ANSWER, False, 0.0, [record.mark(*other.span())])
