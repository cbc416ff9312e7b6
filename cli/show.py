"""tagleak show"""

from collections import defaultdict
from collections.abc import Sequence

import click

from ..core.db.store import Row, Store
from ..core.sentences import Sentence
from ..core.wording import LEVEL_WORDS, counted, printable
from ..scanner import sentence_evidence
from ..scanner.showing import SHOWN_DOCUMENTS
from .marking import LEGEND, marked, marks_of
from .options import db_option, format_option
from .output import print_rows, say


@click.command("show")
@click.argument("dataset")
@click.argument("split")
@click.argument("position", type=int)
@click.option("--context", type=int, metavar="N", help="Print N characters around each match, with its parts marked.")
@format_option
@db_option
def command(store: Store, dataset: str, split: str, position: int, context: int | None, output_format: str) -> None:
    """Print a sentence or item, and where it was found.

    POSITION is its place in the split, counted from 0.

    \b
    Example:
      tagleak show quiz test 0 --context 80
    """
    evidence = sentence_evidence(store, dataset, split, position, context)
    if output_format != "table":
        print_rows([*evidence.copies, *evidence.sightings], output_format)
        return
    _print_sentence(f"{dataset} {split} {position}", evidence.sentence)
    click.echo()
    if not evidence.exposure:
        click.echo("No corpus has been scanned.")
    print_rows(
        [{key: row[key] for key in row if key not in ("dataset", "split", "position")} for row in evidence.exposure]
    )
    for row in store.query("SELECT corpus FROM private.coverage WHERE dataset = ? AND outdated", [dataset]):
        say(f"Older matching rules searched {row['corpus']}. Run the scan again to bring it up to date.")
    documents: dict[tuple[str, str, int], list[Row]] = defaultdict(list)
    for copy in [*evidence.copies, *evidence.sightings]:
        documents[copy["corpus"], copy["shard"], copy["line"]].append(copy)
    for by_task in list(documents.values())[:SHOWN_DOCUMENTS]:
        _print_document(by_task, evidence.sentence, context is not None)
    if len(documents) > SHOWN_DOCUMENTS:
        click.echo(f"\nAnd {counted(len(documents) - SHOWN_DOCUMENTS, 'other')}. Give --format csv for all.")


def _print_sentence(name: str, sentence: Sentence) -> None:
    item = sentence.as_item()
    lines = {name: " | ".join(" ".join(text.split()) for text in item.texts)}
    lines |= {f"gold {task}": _tagged(sentence.words, labels) for task, labels in sentence.labels.items()}
    answers = [item.choices[key] for key in item.keys] or item.short_answers or [item.solution or ""]
    lines |= {"passage": item.context or "", "choices": " | ".join(item.choices), "gold answer": " | ".join(answers)}
    for title, text in lines.items():
        if text:
            click.echo(printable(f"{title}: {text}"))


def _print_document(by_task: list[Row], sentence: Sentence, with_context: bool) -> None:
    copy = by_task[0]
    say(f"\nIn {copy['shard']}, line {copy['line']}, character {copy['start']}")
    if copy["level"] == "too_short":
        say(f"  level: too_short ({LEVEL_WORDS['too_short']})")
    else:
        say("  level: " + ", ".join(f"{one['level']} for {one['task']}" for one in by_task if one["task"]))
    if copy["reason"]:
        say(f"  reason: {copy['reason']}")
    near = f" (near, {min(copy['similarity'], 0.99):.2f})" if copy["similarity"] < 1 else ""
    click.echo(printable(f"  text{near}: {copy['excerpt']}"))
    for shape, labels in dict.fromkeys((one["shape"], tuple(one["labels"])) for one in by_task if one["labels"]):
        click.echo(printable(f"  labels, as {shape}: {_tagged(sentence.words, labels)}"))
    if with_context and copy["context"]:
        click.echo(f"  context, with {LEGEND}:")
        click.echo("    " + marked(copy["context"], marks_of(copy), copy["context_start"]).replace("\n", "\n    "))


def _tagged(words: Sequence[str], labels: Sequence[str]) -> str:
    return " ".join(f"{word}/{label}" for word, label in zip(words, labels, strict=True))
