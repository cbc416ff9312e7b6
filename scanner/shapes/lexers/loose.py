"""The last lexer to be tried: words and labels that take turns, with any decoration at all between them."""

import re
from collections import Counter
from itertools import groupby, pairwise

from ..groups import Group, Row, Tags

# Terminal colours and markup are passed over; the rest is a span label or a word.
_ATOM = re.compile(
    r"(?:\x1b|\\u001b|\\x1b)\[[\d;]*m|</?[a-z][^<>\n]{0,80}>|\\[a-z]{2,}|\b[ub](?=['\"])"
    r"|([BIESLU]-[A-Za-z_]+|PRP\$|[^\W_]+(?:['’.,-][^\W_]+)*)"
)
_FEWEST_ROWS, _MOST_PARTS = 4, 2


def loose_groups(text: str, tags: Tags) -> list[Group]:
    """Punctuation is ignored, and so is whatever comes back with nearly every label: a file name, a key, a number."""
    atoms = [atom for atom in _ATOM.finditer(text) if atom[1]]
    kinds = ["0" if atom[1].isdigit() else atom[1] for atom in atoms]
    often = max(_FEWEST_ROWS, 0.6 * sum(is_label for is_label, _ in groupby(kinds, tags.known.__contains__)))
    decoration = {kind for kind, count in Counter(kinds).items() if count >= often} - tags.known
    kept = (atom for atom, kind in zip(atoms, kinds, strict=True) if kind not in decoration)
    runs = [(is_label, list(run)) for is_label, run in groupby(kept, lambda atom: atom[1] in tags.known)]
    pairs = [(words, labels) for (is_label, words), (_, labels) in pairwise(runs) if not is_label]
    if len(pairs) < _FEWEST_ROWS:
        return []
    width = Counter(len(labels) for _, labels in pairs).most_common(1)[0][0]  # more are those of punctuation
    groups = [Group("inline", [])]
    for words, labels in pairs:
        if len(words) > _MOST_PARTS:  # prose, of which only the last word has the label
            groups.append(Group("inline", []))
            words = words[-1:]
        cells = [" ".join(word[1] for word in words), *(label[1] for label in labels[:width])]
        groups[-1].rows.append(Row(words[0].start(), labels[-1].end(), cells))
    return [group for group in groups if len(group.rows) >= _FEWEST_ROWS]
