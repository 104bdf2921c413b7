import pytest
import torch

from kgcache.policy.agent import Agent
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.training import Trainer
from kgcache.policy.training.survey import survey, tree_of
from tests.policy.house import SEEN, houses


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def games():
    return houses(SEEN, 40)


@pytest.fixture(scope="session")
def tree(games):
    return tree_of(survey(games))


@pytest.fixture(scope="session", params=["reader", "history"])
def trainer(request, games, tree):
    hyper = Hyperparameters(architecture=request.param, episodes=300, max_steps=30, hidden=32, features=1_000)
    trainer = Trainer(games, tree, hyper)
    trainer.train()
    return trainer


@pytest.fixture(scope="session")
def bundle(trainer, tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "house.safetensors"
    path.write_bytes(trainer.bundle().dumps())
    return path


@pytest.fixture(scope="session")
def agent(bundle):
    return Agent.load(bundle)
