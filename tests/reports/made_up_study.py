"""Experiments whose predictions come from a function, stored just as a model's would be."""

import json
import random

from tagleak.core.datasets import load_sentences
from tagleak.harness import EvalSettings, Prompting, Protocol
from tagleak.harness.decoding.decoder import Tagged
from tagleak.harness.experiment.plan import plan_experiment
from tagleak.harness.experiment.records import describe
from tagleak.harness.experiment.scoring import prediction_row, prediction_table
from tagleak.models import ModelSpec

DATASET = "treebank"
HOSTILE = "=</script><img/src=x/onerror=alert(1)>'\"|[x](http://e.invalid)$\\frac{#&~\x1b[2J\uffff"
QUESTIONS = (
    ("A ferry carries 14 bicycles on each of its 6 daily crossings. How many does it carry in a day?", "84"),
    ("A beekeeper fills 9 jars from each hive and keeps 13 hives in a field. How many jars does she fill?", "117"),
    ("The lighthouse has 11 flights of 17 steps, and its keeper climbs them all. How many steps does he climb?", "187"),
)


def noisy(accuracy, better=(), best=1.0):
    """A tagger that is right by chance, and more often in the sentences at the positions `better`."""

    def tag(gold, position, teaching, generator):
        chance = best if position in better else accuracy
        return [label if generator.random() < chance else generator.choice(teaching.labels) for label in gold]

    return tag


def store_experiment(
    store, tag, model="made-up", task="pos", label_set="original", parameters=1000, mode="exact", skip=0, **protocol
):
    """Returns the experiment's id. Its last `skip` predictions are left out."""
    protocol = Protocol(**{"k": 3, "runs": 3} | protocol)
    settings = EvalSettings(ModelSpec(model), DATASET, task, protocol=protocol, prompting=Prompting(label_set))
    plan = plan_experiment(store, settings)
    record = describe(settings, plan, {"model": model, "revision": "0", "mode": mode})
    rows = []
    for run in record.runs:
        for position in run["positions"]:
            sentence, generator = plan.sentences[position], random.Random(f"{run['tagger']} {position}")
            labels = tuple(tag(sentence.labels[task], position, plan.supervision, generator))
            rows.append(
                prediction_row(run["tagger"], position, task, sentence.words, sentence.labels[task], Tagged(labels))
            )
    with store.writer() as writer:
        writer.put("experiment", record.tables(parameters))
        writer.put("tagged", {"predictions": prediction_table(rows[: len(rows) - skip])})
    return record.experiment


def write_leak(store, path, positions, labelled=()):
    """A shard with one document for each test document that is touched: as text, or as words and POS tags."""
    documents = {}
    for position, sentence in enumerate(load_sentences(store, DATASET, "test")):
        rows = zip(sentence.words, sentence.labels["pos"], strict=True)
        if position in labelled:
            text = "".join(f"{word}\t{label}\n" for word, label in rows) + "\n"
        else:
            text = " ".join(sentence.words) + " " if position in positions else ""
        documents[sentence.document] = documents.get(sentence.document, "") + text
    texts = ["Nothing but a NOUN here.", *filter(None, documents.values())]
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def put_in_training_order(store, corpus):
    """As if the corpus were token files, with each document met at step 100 times its line."""
    with store.writing() as connection:
        connection.execute(
            """UPDATE private.shards SET settings = '{"tokens_per_step": 9}' WHERE corpus = ?""", [corpus]
        )
        connection.execute(
            """
            UPDATE private.documents SET steps = [{start: 0, step: 100 * line}]
            WHERE shard_id IN (SELECT shard_id FROM private.shards WHERE corpus = ?)
            """,
            [corpus],
        )
