"""What `train`, `evaluate`, `compare` and `experiment` share: their options, and care for a user's files."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from kgcache.errors import Conflict, InvalidInput
from kgservice.cli.output import one_line

SOURCES = (
    "Folders of TextWorld or ALFWorld games; .jsonl logs of play; python:MODULE:FACTORY for your own; or "
    "textworld:cooking, alfworld:FOLDER, textworld-express:TASK or scienceworld:TASK. "
    "A name with a colon takes options after commas, such as ,fold=dev,games=20."
)

Episodes = Annotated[int | None, typer.Option(min=1, help="Games to play in training. [default: 500]")]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a hyperparameter.")
]
TensorBoard = Annotated[
    Path | None, typer.Option(file_okay=False, metavar="FOLDER", help="Write events for TensorBoard here.")
]


def hyperparameter_fields(changes: Iterable[str] | None, episodes: int | None) -> dict[str, Any]:
    """The hyperparameters that `--set` and `--episodes` give.

    >>> hyperparameter_fields(["max-steps=9"], 40)
    {'episodes': 40, 'max_steps': '9'}
    """
    fields: dict[str, Any] = {"episodes": episodes} if episodes else {}
    for change in changes or ():
        name, equals, value = change.partition("=")
        name = name.replace("-", "_")
        if not equals:
            raise InvalidInput(f"--set {change} has no value. Write NAME=VALUE, as in gamma=0.9.")
        if name in ("method", "episodes", "seed"):
            raise InvalidInput(f"--set {change} has an option of its own. Write --{name} {value}.")
        if name in fields:
            raise InvalidInput(f"--set gives {name} twice. Give it once.")
        fields[name] = value
    return fields


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path], replaceable: Iterable[Path]) -> None:
    """Refuse, before any work, to write over an input, another output, or a file that is not `replaceable`."""
    taken = {path.resolve(): "read" for path in inputs}
    replaceable = set(replaceable)
    for path in outputs:
        if path.is_dir():
            raise InvalidInput(f"{path} is a folder. Name a file to write.")
        if use := taken.get(path.resolve()):
            raise InvalidInput(f"{path} is already {use} by this command. Name another file to write.")
        # A pipe or a device has no content to lose, and neither has an empty file.
        if path.is_file() and path.stat().st_size and path not in replaceable:
            raise Conflict(f"{path} exists. Choose another name, or add --replace.")
        taken[path.resolve()] = "written"
        path.parent.mkdir(parents=True, exist_ok=True)


def is_bundle_path(policy: str) -> bool:
    """Whether a policy is named by its file, and not by its name or id in the store."""
    return policy.endswith(".safetensors") or Path(policy).name != policy or Path(policy).is_file()


def say(text: object) -> None:
    """Print a line on standard error, above the progress bar if there is one."""
    from tqdm import tqdm

    tqdm.write(one_line(text), file=sys.stderr)
