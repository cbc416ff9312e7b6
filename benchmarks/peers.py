"""Time one of the usual decontamination tools on one core, without its set-up. Prints megabytes a CPU second.

It runs in an environment of its own: pip install lm-eval datatrove spacy regex 'xxhash<4'
python peers.py janitor|datatrove SENTENCES_FILE JSON_LINES_FILE
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SECONDS = 6


def janitor(sentences: list[str]) -> Callable[[str], object]:
    from lm_eval.decontamination.janitor import Janitor

    tool = Janitor(ngram_n=13)
    for sentence in sentences:
        tool.register_contaminant_python(sentence)
    return tool.clean_python


def datatrove(sentences: list[str]) -> Callable[[str], object]:
    import numpy as np
    from datatrove.data import Document
    from datatrove.pipeline.decont.n_grams import NGramsDecontFilter
    from datatrove.utils.text import ngrams, simplify_text

    with tempfile.TemporaryDirectory() as folder:
        tool = NGramsDecontFilter(index_folder=folder)
        words = (simplify_text(sentence, tool.config.norm_config).split() for sentence in sentences)
        hashes = {tool.hash_func(" ".join(gram)) for tokens in words for gram in ngrams(tokens, tool.config.n_grams)}
        np.array(list(hashes), tool.config.hash_config.np_descr).tofile(Path(folder, "all.index.hashes"))
        tool.filter(Document("Loads the index.", "0"))
    return lambda text: tool.filter(Document(text, "0"))


def main() -> None:
    name, sentences, shard = sys.argv[1:]
    search = {"janitor": janitor, "datatrove": datatrove}[name](Path(sentences).read_text().split("\n"))
    start, size = time.process_time(), 0
    with open(shard, "rb") as lines:
        for line in lines:
            search(json.loads(line)["text"])
            size += len(line)
            if time.process_time() - start > SECONDS:
                break
    print(size / 1e6 / (time.process_time() - start))


if __name__ == "__main__":
    main()
