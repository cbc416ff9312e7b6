"""A few sentences that state a score, its leak and their limits, for a user to paste into a paper."""

from importlib.metadata import version

from ...core.db.store import Row
from ...core.wording import LEVEL_WORDS, counted, noun, share
from ...matching import RULES
from .naming import adjusted_for, interval, measure, prompt_settings


def paper_sentence(headline: Row, effect: Row, split: Row, corpus: Row) -> str:
    """`effect` counts the evaluated sample, and `split` the whole split that it was drawn from."""
    settings = (
        *prompt_settings(headline),
        headline["variant"],
        "" if headline["se"] is None else f"standard error {headline['se']:.1f} over {headline['runs']} runs",
    )
    how = f" ({'; '.join(filter(None, settings))})" if any(settings) else ""
    unit = noun(headline["task"])
    score = (
        f"{headline['system']} reaches {headline['mean']:.1f} {measure(headline)} on "
        f"{counted(effect['sentences'], headline['split'] + ' ' + unit)} of {headline['dataset']}{how}"
    )
    rules = f"matching rules older than version {RULES}" if split["outdated"] else f"matching rules {RULES}"
    method = f"We searched with tagleak {version('tagleak')} ({rules}) for exact and near copies, not for paraphrases."
    parts = (f"{score}; {_leak(effect, split, corpus, unit)}.", _clean_score(effect, unit), _gap(effect, unit), method)
    return " ".join(filter(None, parts))


def _leak(effect: Row, split: Row, corpus: Row, unit: str) -> str:
    place = f"in the corpus {effect['corpus']} ({corpus['read']})"
    answers = f", {split['labelled']:,} with their answers" if split["labelled"] else ""
    if effect["sentences"] == split["sentences"]:
        return f"we found {_some(effect['exposed'], effect['sentences'], 'them')} {place}{answers}"
    whole = _some(split["found"], split["sentences"], f"the whole split's {counted(split['sentences'], unit)}")
    return f"{place} we found {whole}{answers}, and {_some(effect['exposed'], effect['sentences'], 'those evaluated')}"


def _some(part: int, whole: int, what: str) -> str:
    if part in (0, whole):
        return f"{'all' if part else 'none'} of {what}"
    return f"{part:,} of {what} ({share(100 * part / whole)})"


def _clean_score(effect: Row, unit: str) -> str:
    if effect["clean_score"] is None:
        return "So there is no clean score."
    rest = counted(effect["sentences"] - effect["exposed"], unit)
    score = f"The score on the remaining {rest} is {effect['clean_score']:.1f}"
    unknown = " and ".join(f"{effect[key]:,} {LEVEL_WORDS[key]}" for key in ("too_short", "unchecked") if effect[key])
    if not unknown:
        return f"{score}." if effect["exposed"] else ""
    text = f"{score}, and they include {unknown}" if effect["exposed"] else f"Those evaluated include {unknown}"
    return f"{text}; without those the score is {effect['not_found_score']:.1f}." if effect["not_found"] else f"{text}."


def _gap(effect: Row, unit: str) -> str:
    if effect["gap_low"] is None:
        return "" if effect["gap"] is None else "The data allow no interval for the effect of exposure."
    adjusted = adjusted_for(effect, "difficulty")
    caution = f"; {effect['note']}" if effect["note"] else ""
    return (
        f"Adjusted for {adjusted}, the found {unit}s differ by {effect['gap']:+.1f} points (95% interval "
        f"{interval(effect['gap_low'], effect['gap_high'])}{caution}; observational, with a smallest detectable gap of "
        f"{effect['detectable']:.1f})."
    )
