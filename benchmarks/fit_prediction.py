"""Fit the weights of `kgcache.text.prediction.regression`, and print them with their cross-validated scores.

It minimises log loss on TidyBot's `dev` half (also with examples and objects exchanged), on the model-labelled
households, and with less weight on TWC's places and THINGS. It never reads TidyBot's `test` half.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks import tasks
from benchmarks.encoder import with_encoder
from kgcache import KGCache
from kgcache.sources.encoder.importing import import_encoder
from kgcache.sources.encoder.model import Encoder
from kgcache.sources.encoder.stored import StoredEncoder
from kgcache.text.prediction import calibration
from kgcache.text.prediction.features import GROUPS
from kgcache.text.prediction.reader import embed, read_names
from kgcache.text.prediction.regression import Fit, Floats, Indices, Weights, similarities

_START = np.log([*[0.2] * len(GROUPS), 0.2, 1.0, 0.2, 5.0])  # The weights, and last the sharpness.
_PULL = 0.002  # toward the start, on the logarithms


class Case(NamedTuple):
    source: str
    weight: float
    fold: int
    shared: Floats
    shares: Floats
    truth: Indices


def cases(cache: KGCache, data: Path, encoder: Encoder | None) -> list[Case]:
    dev = tasks.tidybot(data, "dev")
    # Tasks that were drawn from one rule or scenario are in the same fold.
    sources = {
        "dev": (1.0, 1, dev),
        "dev, exchanged": (1.0, 1, [tasks.Task(task.unseen, task.seen) for task in dev]),
        "households": (1.0, 4, tasks.households()),
        "TWC": (0.25, 1, tasks.few_shot(tasks.twc_places(data))),
        "THINGS": (0.25, 1, tasks.few_shot(tasks.things(data))),
    }
    found = []
    for source, (weight, draws, some) in sources.items():
        for number, (seen, unseen, _) in enumerate(some):
            labels = sorted({label for _, label in seen})
            names = read_names(
                cache.abstractor(), cache.lexicon, [*(name for name, _ in seen + unseen), *labels]
            )
            vectors = embed(encoder, names) if encoder else None
            shared = similarities(names, cache.tree().depth - 1, vectors)
            shares = np.eye(len(labels))[[labels.index(label) for _, label in seen]]
            truth = np.array([labels.index(label) for _, label in unseen])
            found.append(Case(source, weight / len(some), number // draws % 2, shared, shares, truth))
    return found


def weights_of(logs: Floats, encoded: bool) -> Weights:
    *lexicon, layers, encoder, label_names, _ = np.exp(logs).tolist()
    return Weights(tuple(lexicon), layers, encoder * encoded, label_names)


def judged(logs: Floats, some: Sequence[Case], encoded: bool) -> Floats:
    """Each case's log loss and accuracy."""
    weights, rows = weights_of(logs, encoded), []
    for case in some:
        rates = case.shares.mean(axis=0)
        learned, named = Fit(case.shared, case.shares - rates, len(case.truth), weights).scores()
        chances = calibration.probabilities(
            rates, np.exp(logs[-1]) * calibration.evidence(rates, learned + named)
        )
        loss = -np.log(chances[np.arange(len(case.truth)), case.truth]).mean()
        rows.append((loss, (chances.argmax(axis=1) == case.truth).mean()))
    return np.array(rows)


def fitted(some: Sequence[Case], encoded: bool) -> Floats:
    def loss(logs: Floats) -> float:
        mean = np.average(judged(logs, some, encoded)[:, 0], weights=[case.weight for case in some])
        return float(mean + _PULL * ((logs - _START) ** 2).sum())

    options = {"maxiter": 14, "hess_inv0": 20 * np.eye(len(_START))}
    return np.array(minimize(loss, _START, method="BFGS", options=options).x)


def main() -> None:
    options = with_encoder(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as home:
        cache = KGCache(home)
        import_encoder(cache.settings, [options.encoder])
        for encoder in None, StoredEncoder(cache.settings.home).open():
            some, encoded = cases(cache, options.data, encoder), encoder is not None
            logs = fitted(some, encoded)
            print(f"{weights_of(logs, encoded)}, sharpness {np.exp(logs[-1]):.2f}")
            without = [fitted([case for case in some if case.fold != fold], encoded) for fold in (0, 1)]
            for source in dict.fromkeys(case.source for case in some):
                own = [case for case in some if case.source == source]
                crossed = np.mean([judged(without[case.fold], [case], encoded)[0] for case in own], axis=0)
                loss, accuracy = judged(logs, own, encoded).mean(axis=0)
                print(
                    f"  {source}: {accuracy:.3f} (loss {loss:.3f}), cross-validated {crossed[1]:.3f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
