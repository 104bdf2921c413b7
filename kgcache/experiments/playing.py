"""What the experiments that train kgcache's own agent share."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator

from kgcache.experiments.experiment import Curve, Episodes
from kgcache.policy.evaluation import Episode, means
from kgcache.policy.hyperparameters import Hyperparameters

CURVE_POINTS = 20


def _leaves_runs_their_own(training: Hyperparameters) -> Hyperparameters:
    if training.model_fields_set & {"method", "seed"}:
        raise ValueError("each run has its own method and seed; set `methods` and `seeds` instead")
    return training


Training = Annotated[Hyperparameters, AfterValidator(_leaves_runs_their_own)]


def learning_curves(played: Sequence[Episode]) -> dict[str, Curve]:
    block = max(1, len(played) // CURVE_POINTS)
    x = list(range(block, len(played) + 1, block))
    rewards, steps = zip(*(means(played[end - block : end]) for end in x), strict=True)
    return {"reward, training": Curve(x, list(rewards)), "steps, training": Curve(x, list(steps))}


def outcomes(played: Sequence[Episode]) -> Episodes:
    return Episodes([episode.reward for episode in played], [episode.steps for episode in played])
