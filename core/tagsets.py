"""The built-in tagsets, users' tagset files, and the labels by which annotation is recognised."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from .errors import InputError, TagleakError
from .files import read_text
from .spans import is_span_label

LABEL_SETS = ("original", "shuffled", "proxy", "words")  # the names under which a prompt can show a tagset
MAX_LABELS = 5000
MAX_LABEL_LENGTH = 100


def read_tagset(path: str | Path) -> tuple[str, ...]:
    """The labels of a file that has one on each line."""
    labels: dict[str, None] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        label = line.strip()
        if len(label.split()) > 1 or len(label) > MAX_LABEL_LENGTH or not label.isprintable():
            problem = f"{label[:40]!r} is not one label. Write one on each line, with no spaces"
            raise InputError(path, number, f"{problem} and at most {MAX_LABEL_LENGTH} characters.")
        if label:
            labels[label] = None
    if not 0 < len(labels) <= MAX_LABELS:
        raise InputError(path, None, f"has {len(labels)} labels. A tagset needs 1 to {MAX_LABELS}, one on each line.")
    return tuple(labels)


@cache
def builtin_tagsets() -> dict[str, tuple[str, ...]]:
    """The tagsets that every scan counts unless others are named."""
    folder = Path(__file__).with_name("tagset_files")
    return {name: read_tagset(folder / f"{name}.txt") for name in ("upos", "conll2003", "conll2000")}


def resolve_tagset(name_or_path: str) -> tuple[str, tuple[str, ...]]:
    """A built-in tagset, or a file's, which is named after the file."""
    builtin = builtin_tagsets()
    if name_or_path in builtin:
        return name_or_path, builtin[name_or_path]
    path = Path(name_or_path)
    if not path.is_file():
        raise TagleakError(f"No tagset {name_or_path!r}. Give a file of labels, or one of: {', '.join(builtin)}.")
    return path.name if path.stem in builtin else path.stem, read_tagset(path)


UPOS = frozenset(builtin_tagsets()["upos"]) | {"CONJ"}  # CONJ became CCONJ in UD 2
PENN_WORD_TAGS = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB HYPH NFP ADD AFX GW XX".split()
)
PENN_PUNCTUATION = frozenset(". , : `` '' \" ( ) $ # -LRB- -RRB- -NONE-".split())
POS_TAGS = UPOS | PENN_WORD_TAGS | PENN_PUNCTUATION
# As Stanford NER writes them: with no prefix.
ENTITY_TYPES = frozenset("PER ORG LOC MISC PERSON ORGANIZATION LOCATION".split())
_PHRASES = frozenset(label[2:] for label in builtin_tagsets()["conll2000"]) | {"NC", "VC", "PC", "AP", "QP", "WHNP"}


def span_task(labels: Iterable[str]) -> str:
    """`chunk` if most of the spans are of phrase types, else `ner`."""
    votes = [label[2:] in _PHRASES for label in labels if label != "O" and is_span_label(label)]
    return "chunk" if 2 * sum(votes) > len(votes) else "ner"
