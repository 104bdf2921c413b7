"""The trees that the TextWorld Commonsense experiment compares."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from kgcache import files
from kgcache.games.textworld import load_games
from kgcache.policy.training.survey import survey
from kgcache.settings import Settings
from kgcache.sources.cache.importing import import_files
from kgcache.sources.registry import open_sources
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.text.abstractor import Abstractor
from kgcache.text.mentions.finder import object_names
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import SourceName, TreeSpec
from kgcache.trees.tree import Tree

Folders = tuple[Path, ...]


@cache
def names_in(folders: Folders) -> list[str]:
    """The objects that a player meets in these folders' games."""
    games = [game for folder in folders for game in load_games(folder, observe=False, describe=False)]
    return object_names(survey(games))


@cache
def wordnet_tree(folders: Folders, paper_rule: bool = False) -> Tree:
    sources = {"wordnet": WordNetSource("paper")} if paper_rule else None
    return build_tree(TreeSpec(objects=names_in(folders)), sources)


@cache
def manual_tree(folders: Folders, classes: Path) -> Tree:
    """As in the paper, a name that the table leaves out, such as the furniture, stays as it is."""
    edges = files.read_edges(classes.read_bytes())
    table = Abstractor(build_tree(TreeSpec(edges=edges)))
    others = [name for name in names_in(folders) if not table.abstract(name, only_listed=True)["mentions"]]
    return build_tree(TreeSpec(edges=edges, keep=others))


@cache
def mined_tree(folders: Folders, source: SourceName, depth: int, dumps: tuple[Path, ...]) -> Tree:
    """Mine a tree from `dumps` alone, so that neither the user's cache nor a live service can change a result."""
    with TemporaryDirectory() as home:
        settings = Settings(home=Path(home), offline=True)
        import_files(settings, source, dumps)
        return build_tree(
            TreeSpec(objects=names_in(folders), source=source, depth=depth), open_sources(settings)
        )
