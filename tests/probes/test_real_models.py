"""The same checks on a published model and tokenizers. This is the one file here that downloads anything."""

import pytest
from transformers import AutoTokenizer

from tagleak.models import ModelSpec
from tagleak.models.words import WordEncoder
from tagleak.probes.editing.editor import Editor
from tagleak.probes.editing.outcomes import task_of
from tagleak.probes.model.probed_model import ProbedModel
from tagleak.probes.suites.suite import load_suite


@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "distilbert/distilgpt2", "FacebookAI/roberta-base"])
def test_real_tokenizers_read_words_as_running_text_and_know_the_candidates(name):
    tokenizer = AutoTokenizer.from_pretrained(name)
    encoder, words = WordEncoder(tokenizer), ["The", "U.S.", "does", "n't", "like", "naïve", "東京", "."]

    encoding = encoder.encode(words)

    assert list(encoding.input_ids) == tokenizer(" ".join(words)).input_ids
    assert set(encoding.word_ids) >= set(range(len(words)))
    for suite in ("mask-coordination", "mask-npz", "causal-coordination", "causal-npz"):
        prompt = load_suite(suite).prompts()[0]
        assert all(len(encoder.tokens(word)) == 1 for word in prompt.outcome_a + prompt.outcome_b)


def test_a_real_qa_model_answers_the_same_after_a_zero_edit(tmp_path):
    (tmp_path / "easy.toml").write_text(
        'model = "qa"\n[[templates]]\nsentence = "The {who} bought a harpsichord ."\nquestion = "What was bought ?"\n'
        'parse = "2 3 0 5 3 3"\nanswer = "a harpsichord"\n[words]\nwho = ["doctor", "pilot"]\n'
    )
    prompts = list(load_suite(tmp_path / "easy.toml").prompts().values())
    probed = ProbedModel(ModelSpec("distilbert/distilbert-base-cased-distilled-squad"))
    editor = Editor(probed.runtime, task_of(probed), 3, prompts)

    assert editor.unedited == [{"f1": 100, "exact_match": 100}] * 2
