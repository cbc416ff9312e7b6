"""The gap's mathematics: against SciPy, worked examples, and simulated studies whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

from benchmarks.effect_simulation import SCENARIOS, Scenario, run, simulate
from tagleak.harness.effect.counts import Counts
from tagleak.harness.effect.difficulty import measure_difficulty
from tagleak.harness.effect.gap import estimate_gap
from tagleak.harness.effect.logistic import fit_logistic
from tagleak.harness.effect.regression import Regression


def word_counts(correct, words=100):
    correct = np.atleast_2d(np.array(correct, float))
    total = np.full_like(correct, words)
    return Counts(total, total, correct, total - correct)


@given(st.integers(0, 1000))
@settings(max_examples=10)
def test_batched_fits_maximise_the_binomial_likelihood(seed):
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(40), random.normal(size=(40, 2))])
    trials = random.integers(0, 20, (3, 40))
    successes = random.binomial(trials, special.expit(design @ random.normal(size=3)))
    for fit, k, n in zip(fit_logistic(design, successes, trials, np.zeros(3)), successes, trials, strict=True):
        best = optimize.minimize(
            lambda b, k=k, n=n: -stats.binom.logpmf(k, n, special.expit(design @ b)).sum(), np.zeros(3)
        )
        assert fit == pytest.approx(best.x, abs=1e-3)


def test_with_nothing_to_adjust_for_the_interval_is_welchs():
    correct = np.random.default_rng(0).normal([[80], [70]], 6, (2, 30)).round()
    gap = estimate_gap(word_counts(correct.ravel()), None, np.arange(60) < 30, np.arange(60), resamples=4000)
    error = np.hypot(*stats.sem(correct, axis=1))
    assert gap.gap == pytest.approx(correct[0].mean() - correct[1].mean(), abs=1e-3)
    assert gap.gap_high - gap.gap == pytest.approx(stats.t.ppf(0.975, 29) * error, rel=0.04)
    assert gap.detectable == pytest.approx(stats.t.ppf([0.975, 0.8], 29).sum() * error, rel=0.04)


def test_an_effect_that_differs_only_between_runs_has_the_t_interval_of_the_runs():
    gains = np.array([2.0, 10.0, 18.0])
    exposed = np.arange(40) < 20
    gap = estimate_gap(word_counts(60 + gains[:, None] * exposed), None, exposed, np.arange(40), resamples=4000)
    assert gap.gap_high - gap.gap == pytest.approx(stats.t.ppf(0.975, 2) * stats.sem(gains), rel=0.04)


def test_difficulty_is_adjusted_for_and_not_subtracted():
    """Easy sentences score 90 and hard ones 50, exposed or not. The raw gap is 20, and subtracting leaves 15."""
    easy = np.array([1, 1, 1, 0, 1, 0, 0, 0], bool)
    gap = estimate_gap(
        word_counts(np.where(easy, 90, 50)), word_counts(np.where(easy, 95, 85)), np.arange(8) < 4, range(8)
    )
    assert gap.gap == pytest.approx(0, abs=1e-3)


def test_fewer_false_spans_count_as_a_gap():
    """Recall is 50% on both sides; F1 is 2 / 3 without false spans and 1 / 2 with them."""
    exposed, ones = np.arange(8) < 4, np.ones((1, 8))
    gap = estimate_gap(Counts(20 * ones, 2 * ones, ones, ones * ~exposed), None, exposed, range(8))
    assert gap.gap == pytest.approx(100 * (2 / 3 - 1 / 2), abs=0.01)


def test_whole_documents_are_resampled():
    correct = np.random.default_rng(0).normal(70, 6, 24).round()
    once, tenfold = (
        estimate_gap(word_counts(correct.repeat(n)), None, (np.arange(24) < 12).repeat(n), np.arange(24).repeat(n))
        for n in (1, 10)
    )
    assert tenfold.gap_high - tenfold.gap_low == pytest.approx(once.gap_high - once.gap_low, rel=0.1)


@pytest.mark.parametrize("spans", [False, True])
def test_weights_stand_for_repeated_sentences_and_runs(spans):
    study = simulate(Scenario(sentences=6, runs=2, spans=spans), np.random.default_rng(0))
    difficulty = measure_difficulty(study.counts, study.baseline, study.documents)
    difficulty = replace(difficulty, noise=0 * difficulty.noise)
    weights = np.random.default_rng(1).integers(0, 3, 22)[study.documents]
    drawn = np.repeat(np.arange(len(weights)), weights)
    copies = Counts(*(array[[1, 1]][:, drawn] for array in vars(study.counts).values() if array is not None))
    copied = replace(difficulty, columns=difficulty.columns[drawn], noise=difficulty.noise[drawn])
    plain = Regression(copies, study.exposed[drawn], copied, 22).gaps(np.ones((1, 2)), np.ones((1, len(drawn))))
    fast = Regression(study.counts, study.exposed, difficulty, 22).gaps(np.array([[0.0, 2.0]]), weights[None])
    assert fast == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize(("exposed", "interval"), [(9, False), (10, True), (12, True), (13, False)])
def test_an_interval_needs_ten_documents_on_each_side(exposed, interval):
    study = simulate(Scenario(exposed=exposed, sentences=20), np.random.default_rng(0))
    gap = estimate_gap(study.counts, study.baseline, study.exposed, study.documents, resamples=20)
    assert gap.gap is not None
    assert (gap.gap_low is not None, gap.detectable is not None) == (interval, interval)
    assert interval or f"there are {exposed} and {22 - exposed}" in gap.note


def test_degenerate_samples_say_why_a_figure_is_missing():
    exposed, documents, ones = np.arange(24) < 12, np.arange(24), np.ones((1, 24))
    perfect = word_counts([100] * 24)
    assert estimate_gap(perfect, None, exposed | True, documents).note == "no gap: every sentence is exposed"
    assert estimate_gap(perfect, None, exposed & False, documents).note == "no gap: no sentence is exposed"
    assert "no gold spans" in estimate_gap(Counts(ones, ones * exposed, 0 * ones, ones), None, exposed, documents).note
    for correct in (0, 100):
        gap = estimate_gap(word_counts([correct] * 24), None, exposed, documents, resamples=50)
        assert gap.gap == pytest.approx(0, abs=0.01)
        assert gap.note == "no interval: the score is the same in every document"


def test_a_perfect_exposed_side_still_has_an_interval():
    exposed = np.arange(24) < 12
    gap = estimate_gap(word_counts(np.where(exposed, 100, [60, 70] * 12)), None, exposed, range(24), resamples=100)
    assert 30 < gap.gap_low < gap.gap < gap.gap_high < 40
    assert gap.gap == pytest.approx(35, abs=0.01)


def test_easier_leaked_documents_make_no_gap():
    means = run(SCENARIOS["no-effect"], trials=100, resamples=50)
    assert means["holds"] >= 90
    assert abs(means["gap"]) < 1
    assert means["raw"] > 10


@pytest.mark.parametrize(("name", "trials"), [("effect", 40), ("short-documents", 120)])
def test_the_gap_recovers_the_truth(name, trials):
    means = run(SCENARIOS[name], trials, resamples=20)
    assert means["holds"] >= 92
    assert means["raw"] - means["truth"] > 10
    assert means["gap"] == pytest.approx(means["truth"], abs=1.5)


def test_a_perfect_span_tagger_has_no_gap():
    gold = np.random.default_rng(0).poisson(0.7, (1, 72)).astype(float)
    counts = Counts(gold + 10, gold, gold, gold * 0)
    gap = estimate_gap(counts, None, np.arange(72) < 36, np.arange(72) // 3)
    assert (gap.gap, gap.gap_low) == (0, None)
