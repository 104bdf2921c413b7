import pytest
import typer.main
from typer.testing import CliRunner

from kgservice.cli import app


def options(command, line=()):
    for option in command.params:
        if option.param_type_name == "option" and not (option.multiple or option.is_flag):
            yield line, option.opts
    for name, inner in getattr(command, "commands", {}).items():
        yield from options(inner, (*line, name))


def test_no_command_drops_the_first_of_two_values():
    root = typer.main.get_command(app)
    found = list(options(root))
    assert (("train",), ["--method"]) in found and (("trees", "build"), ["--depth"]) in found
    for line, flags in found:
        with pytest.raises(typer.TyperException, match=f"{flags[0]} takes one value, and was given 2 times"):
            root.main([*line, flags[-1], "1", f"{flags[0]}=2"], standalone_mode=False)


def test_a_repeated_flag_and_a_text_that_looks_like_an_option_are_no_mistake():
    done = CliRunner().invoke(app, ["abstract", "--json", "--json", "--tree", "default", "--", "--tree"])
    assert done.exit_code == 0, done.output
