"""A made-up question benchmark, and logs about it as each harness writes them."""

import json
import random
import zipfile
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import zstandard

TIME = "2025-01-02T03-04-05.678901"


def made_up_docs(count, subjects=("botany",)):
    """Items in the form of Hugging Face's MMLU."""
    generator = random.Random(0)

    def words(number):
        return " ".join("".join(generator.choices("abcdefghijklmnoprstuvw", k=6)) for _ in range(number))

    return [
        {
            "question": f"Which {words(generator.randint(9, 14))}?",
            "subject": subjects[row % len(subjects)],
            "choices": [words(2) for _ in range(4)],
            "answer": row % 4,
        }
        for row in range(count)
    ]


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_lm_eval(folder, task, docs, scores, model="theirs", time=TIME):
    """`scores` has, by filter and metric, a value for each doc. Docs are numbered in a shuffled order."""
    order = random.Random(1).sample(range(len(docs)), len(docs))
    samples = [
        {"doc_id": number, "doc": docs[row], "filter": applied, "metrics": list(metrics)}
        | {metric: values[row] for metric, values in metrics.items()}
        for applied, metrics in scores.items()
        for number, row in enumerate(order)
    ]
    path = write_lines(folder / f"samples_{task}_{time}.jsonl", random.Random(2).sample(samples, len(samples)))
    if model:
        summary = folder / f"results_{time}.json"
        means = {f"{m},{f}": sum(values) / len(docs) for f, metrics in scores.items() for m, values in metrics.items()}
        earlier = json.loads(summary.read_text())["results"] if summary.exists() else {}
        summary.write_text(json.dumps({"results": earlier | {task: means}, "model_name": model}))
    return path


def add_to_summary(folder, more, time=TIME):
    """Add to each part of lm-eval's summary."""
    path = folder / f"results_{time}.json"
    summary = json.loads(path.read_text())
    path.write_text(json.dumps(summary | {part: summary.get(part, {}) | added for part, added in more.items()}))


def write_lighteval(folder, docs, values, model="org/light", task="quiz|0"):
    """A value is that of `em`, or a dict of metrics."""
    rows = [
        {
            "doc": {
                "id": str(len(docs) - docs.index(doc)),
                "query": f"Answer these.\n\nQuestion: {doc['question']}\n"
                + "".join(f"{letter}. {choice}\n" for letter, choice in zip("ABCD", doc["choices"], strict=True))
                + "Answer:",
                "choices": [" A", " B", " C", " D"],
                "instruction": "Answer these.\n\n",
                "gold_index": doc["answer"],
            },
            "metric": value if isinstance(value, dict) else {"em": value},
        }
        for doc, value in zip(docs, values, strict=True)
    ]
    path = folder / "details" / model / TIME / f"details_{task}_{TIME}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows[::-1]), path)
    return path


def write_inspect(path, docs, epochs, reducers=None, **more):
    """`epochs` has a value for each doc in each epoch, or None where the sample failed."""
    header = {"version": 2, "status": "success", "eval": {"task": "quiz", "model": "inspected", "run_id": "r"}}
    header["eval"]["config"] = {"epochs": len(epochs), "epochs_reducer": reducers}
    header |= more
    samples = [
        {"id": row + 1, "epoch": epoch, "input": doc["question"], "choices": doc["choices"][::-1]}
        | {"target": "DCBA"[doc["answer"]], "metadata": {"subject": doc["subject"]}}
        | {"scores": {} if value is None else {"choice": {"value": value}}}
        for epoch, values in enumerate(epochs, 1)
        for row, (doc, value) in enumerate(zip(docs, values, strict=True))
    ]
    if path.suffix == ".json":
        path.write_text(json.dumps(header | {"samples": samples}, indent=2))
    else:
        members = {"samples/{id}_epoch_{epoch}.json".format(**sample): sample for sample in samples}
        if "reductions" in header:
            members["reductions.json"] = header.pop("reductions")
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (members | {"header.json": header}).items():
                _write_in_frames(archive, name, json.dumps(content).encode())
    return path


def _write_in_frames(archive, name, content):
    """Inspect starts a new zstd frame every 200 MiB. Here it is every 100 bytes."""
    archive.writestr(name, b"".join(zstandard.compress(content[at : at + 100]) for at in range(0, len(content), 100)))
    member = archive.getinfo(name)
    member.compress_type, member.file_size, member.CRC = 93, len(content), zlib.crc32(content)
