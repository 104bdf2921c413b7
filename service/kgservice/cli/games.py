"""`kgcache games`: generate and compile TextWorld games."""

from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.output import Json, progress_bar, read_file, show

app = typer.Typer(no_args_is_help=True, help="Generate and compile TextWorld games.")


@app.command()
def generate(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Gets train/, valid/ and test/.")],
    train: Annotated[int, typer.Option(help="Training games.")] = 90,
    valid: Annotated[int, typer.Option(help="New games with objects seen in training.")] = 10,
    test: Annotated[int, typer.Option(help="Games with unseen objects.")] = 10,
    unseen: Annotated[float, typer.Option(help="The share of objects kept for test games.")] = 0.25,
    objects: Annotated[int, typer.Option(help="Misplaced objects in a game.")] = 2,
    distractors: Annotated[int, typer.Option(help="Objects that are already in place.")] = 4,
    rooms: Annotated[int, typer.Option(help="Rooms in a game.")] = 2,
    furniture: Annotated[int, typer.Option(help="Pieces of furniture in a room.")] = 5,
    room: Annotated[list[str] | None, typer.Option(help="A room to choose from; may be repeated.")] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(help="A kind of object to misplace; may be repeated. Default: food and clothing."),
    ] = None,
    places: Annotated[
        Path | None, typer.Option(help="Your own objects and their places, as CSV or JSON.")
    ] = None,
    exclude: Annotated[Path | None, typer.Option(help="A list of object names to leave out.")] = None,
    closed: Annotated[float, typer.Option(help="The chance that a container or door starts closed.")] = 0,
    carried: Annotated[float, typer.Option(help="The chance that a misplaced object starts in hand.")] = 0,
    floor: Annotated[float, typer.Option(help="The chance that any other starts on the floor.")] = 0,
    scatter: Annotated[
        bool, typer.Option("--scatter", help="Let an object start in another room than its place.")
    ] = False,
    seed: int = 0,
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove the games that were generated in the folder before.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write clean-up games, split into seen and unseen objects."""
    from kgcache.files import read_names
    from kgcache.games import cleanup
    from kgcache.games.household import household, read_places

    house = household()
    if places:
        house = house.with_objects(read_file(places, read_places))
    if exclude:
        house = house.without(read_file(exclude, read_names))
    wanted = cleanup.Cleanup(
        train=train,
        valid=valid,
        test=test,
        unseen=unseen,
        objects=objects,
        distractors=distractors,
        rooms=rooms,
        furniture=furniture,
        room_names=tuple(room or ()),
        kinds=tuple(kind or ()),
        closed=closed,
        carried=carried,
        floor=floor,
        scatter=scatter,
        seed=seed,
    )
    earlier = cleanup.games_under(folder)
    with progress_bar() as progress:
        games = cleanup.generate(folder, wanted, house, progress, replace=replace)
    if earlier:
        typer.echo(f"Replaced the {len(earlier):,} games that were in {folder}.", err=True)
    show([{"folder": str(folder / split), "games": len(paths)} for split, paths in games.items()], as_json)


@app.command("compile")
def compile_games(
    folders: Annotated[list[Path], typer.Argument(help="Folders of .json games, or single games.")],
    as_json: Json = False,
) -> None:
    """Compile games for TextWorld's own engine now, rather than when it first plays them."""
    from kgcache.games.textworld import game_files
    from kgcache.games.textworld.compiler import compile_game

    paths = [path for folder in folders for path in game_files(folder)]
    stories = []
    with progress_bar() as progress:
        for done, path in enumerate(paths, 1):
            stories.append({"game": str(path), "story": str(compile_game(path))})
            progress("Compiling games", done, len(paths))
    show(stories, as_json)
