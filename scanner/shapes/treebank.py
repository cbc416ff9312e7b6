"""The fast path for a document that is nothing but well-formed CoNLL-U, as most leaked treebank text is."""

import re

from ...core.tagsets import POS_TAGS, UPOS
from .groups import Found

_COMMENTS = re.compile(r"\n*(?:#[^\n]*\n)*")
_NOT_A_WORD = re.compile(r"\n\d+[-.]\d+\t[^\n]*")


def treebank_sentences(text: str) -> list[Found] | None:
    """The document's sentences, or None if anything in it needs the lexers."""
    if not text.startswith(("#", "1\t", "1-", "\n")) or "\t" not in text or "\r" in text:
        return None
    found = []
    end = -2
    for paragraph in text.rstrip("\n").split("\n\n"):
        start, end = end + 2, end + 2 + len(paragraph)
        skipped = _COMMENTS.match(paragraph).end()  # type: ignore[union-attr]
        rows = _NOT_A_WORD.sub("", "\n" + paragraph[skipped:])[1:]
        cells = rows.replace("\n", "\t").split("\t")
        words, tags, other_tags = cells[1::10], cells[3::10], cells[4::10]
        is_sentence = len(cells) == 10 * (rows.count("\n") + 1) and "".join(cells[::10]).isdigit()
        if not is_sentence or not UPOS.issuperset(tags) or set(words) == {"_"}:
            return None
        labels = (
            {4: tags, 5: other_tags} if sum(map(POS_TAGS.__contains__, other_tags)) >= 0.6 * len(tags) else {4: tags}
        )
        start += max(paragraph.find(f"{cells[0]}\t{words[0]}\t", skipped), skipped)
        found.append(Found(start, "conllu", words, dict(labels), [(start, end)]))
    return found
