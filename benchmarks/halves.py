"""False flags on the hardest negatives there are, and the recall of copies with one typo.

python -m benchmarks.halves BENCHMARK... [--seed N] [--paraphrases] [--show]

Each benchmark is shuffled and cut in two. One half is searched for in the other, whose items stand as chat records with
their own answers. So every flag is false, unless the benchmark has one question twice.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Sequence

from tagleak.core import Item, Sentence
from tagleak.core.datasets import read_files
from tagleak.matching import Matcher
from tagleak.matching.normalising.formulas import terms

_COLUMNS = ("items", "duplicates", "false flags", "copies with a typo", "found")


def chat(item: Item, question: str) -> dict[str, object]:
    choices = "".join(f"\n{chr(65 + number)}. {choice}" for number, choice in enumerate(item.choices))
    prompt = "\n\n".join(filter(None, [item.context, question, *item.more_texts])) + choices
    answer = (
        f"Answer: {chr(65 + item.key)}" if item.key is not None else item.solution or "".join(item.short_answers[:1])
    )
    return {"messages": [{"role": "user", "content": prompt}, {"role": "assistant", "content": answer}]}


def with_typo(text: str, draw: random.Random) -> str:
    """One letter of a word is dropped, doubled, replaced, or swapped with the next."""
    words = list(re.finditer(r"[^\W\d_]{4,}", text))
    if not words:
        return text
    word = draw.choice(words)
    at = draw.randrange(word.start(), word.end() - 1)
    own, following = text[at : at + 2]
    slips = [following, own + own + following, draw.choice("etaoinsr") + following, following + own]
    return text[:at] + draw.choice(slips) + text[at + 2 :]


def is_duplicate(item: Item, other: Item) -> bool:
    """Whether the two have an own text in common, word for word."""
    return not {terms(text) for text in item.texts}.isdisjoint(map(terms, other.texts))


def measured(name: str, sentences: Sequence[Sentence], seed: int, show: bool, paraphrases: bool) -> Counter[str]:
    draw = random.Random(seed)
    shuffled = draw.sample(list(sentences), len(sentences))
    matcher = Matcher({name: {"test": shuffled[::2]}}, paraphrases=paraphrases)
    own, others = ([sentence.as_item() for sentence in half] for half in (shuffled[::2], shuffled[1::2]))
    flags: dict[int, list[tuple[Item, str]]] = {}
    for other, leaks in zip(others, matcher.check_many(chat(one, one.question) for one in others), strict=True):
        for leak in leaks:
            flags.setdefault(leak.position, []).append((other, leak.reason))
    counts = Counter({"items": len(own)})
    for position, found in flags.items():
        kind = "duplicates" if any(is_duplicate(own[position], other) for other, _ in found) else "false flags"
        counts[kind] += 1
        if show:
            print(
                f"{name}, {kind}: {found[0][1]}\n  {own[position].question[-300:]!r}\n  {found[0][0].question[-300:]!r}"
            )
    # With no answer, and only of the items that are exposed when they are copied rightly.
    blind = [Item(item.question, item.context, item.choices, more_texts=item.more_texts) for item in own]
    plain = matcher.check_many(chat(item, item.question) for item in blind)
    edited = matcher.check_many(chat(item, with_typo(item.question, draw)) for item in blind)
    for position, pair in enumerate(zip(plain, edited, strict=True)):
        is_exposed, is_still = (any(leak.position == position for leak in leaks) for leaks in pair)
        counts.update({"copies with a typo": is_exposed, "found": is_exposed and is_still})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--paraphrases", action="store_true", help="count the level similar too")
    parser.add_argument("--show", action="store_true", help="print each flag")
    options = parser.parse_args()
    rows = {
        name: measured(
            name, [one for split in splits.values() for one in split], options.seed, options.show, options.paraphrases
        )
        for name, splits in read_files(options.benchmarks).items()
    }
    rows["all"] = sum(rows.values(), Counter())
    print(f"{'':22}", *(f"{column:>19}" for column in _COLUMNS))
    for name, counts in rows.items():
        print(f"{name:22}", *(f"{counts[column]:19,}" for column in _COLUMNS))


if __name__ == "__main__":
    main()
