import numpy as np
import pytest
from scipy import stats

from kgcache.experiments import tables
from kgcache.experiments.experiment import Result
from kgcache.experiments.intervals import estimate
from kgcache.experiments.report import conclusions
from kgcache.experiments.summary import summarise


def results(**methods):
    return {
        method: {seed: Result({"score": score}, {}, {}) for seed, score in enumerate(scores)}
        for method, scores in methods.items()
    }


def test_differences_are_a_paired_t_test_over_the_seeds_that_both_methods_have():
    base, better = [0.1, 0.5, 0.9, 0.3], [0.2, 0.61, 0.99]
    [difference] = summarise(
        results(base=base, better=better), [("better", "base"), ("absent", "base")]
    ).differences
    expected = stats.ttest_rel(better, base[:3])
    assert difference.estimate.p == pytest.approx(expected.pvalue)
    assert difference.estimate.mean + difference.estimate.margin == pytest.approx(
        expected.confidence_interval().high
    )
    assert difference.verdict == "higher"


@pytest.mark.parametrize(("by_seed", "by_game"), [(1, 0), (0, 1), (0.3, 0.3)])
def test_an_interval_covers_the_truth_whether_seeds_or_games_vary(by_seed, by_game):
    rng = np.random.default_rng(0)
    draws = (
        rng.normal(0, by_seed, (5, 1)) + rng.normal(0, by_game, 20) + rng.normal(0, 0.5, (5, 20))
        for _ in range(600)
    )
    assert 0.925 < np.mean([abs(it.mean) <= it.margin for it in map(estimate, draws)]) < 0.985


@pytest.mark.parametrize(
    ("scores", "sentence"),
    [
        ([0.5, 0.5, 0.5], "the difference in score is within noise"),
        ([0.9, 0.4, 0.7], "the difference in score is within noise"),
        ([0.1, 0.12, 0.11], "it is lower in score"),
        ([1.0], "one seed cannot tell the difference in score from noise"),
    ],
)
def test_the_report_says_plainly_what_is_noise(scores, sentence):
    summary = summarise(results(base=[0.5] * 3, new=scores), [("new", "base")])
    assert conclusions(summary) == [f"Comparing new with base, {sentence}."]


def test_a_marginal_difference_among_many_is_noise():
    found = results(base=[0.5] * 3, a=[0.57, 0.6, 0.63], b=[0.4, 0.5, 0.6], c=[0.6, 0.5, 0.4])
    assert summarise(found, [("a", "base")]).differences[0].verdict == "higher"
    among = summarise(found, [(it, "base") for it in "abc"]).differences[0]
    assert among.verdict == "within noise, given the number of comparisons"


def test_a_users_names_stay_text_in_both_kinds_of_table():
    table = [["method", "on a|b"], ["[x] 50%_\\input{y}\n<b>", "−1 ± 2"]]
    assert tables.markdown(table).splitlines() == [
        r"| method | on a\|b |",
        "| --- | --- |",
        r"| \[x\] 50%\_\\input{y} \<b\> | −1 ± 2 |",
    ]
    lines = tables.latex(table, "R&D").splitlines()
    assert r"\caption{R\&D}" in lines and r"method & on a\textbar{}b \\" in lines
    assert r"{[}x{]} 50\%\_\textbackslash{}input\{y\} \textless{}b\textgreater{} & $-$1 $\pm$ 2 \\" in lines
