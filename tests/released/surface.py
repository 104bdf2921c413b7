"""What programs may rely on: routes, commands, settings and importable names, each as a flat list of facts."""

import inspect
from pkgutil import resolve_name

import typer.main

from kgcache.settings import Settings
from kgservice.app import create_app
from kgservice.cli import app
from kgservice.settings import ServerSettings

SHOWN = {
    "kgcache": "KGCache KGCacheError",
    "kgcache:KGCache": "abstract abstract_batch abstract_entities vocabulary build tree agent",
    "kgcache.games.catalog": "open_games",
    "kgcache.games.cleanup": "Cleanup generate",
    "kgcache.games.household": "household Household.with_objects Household.without",
    "kgcache.games.textworld": "Game Game.reset Game.step load_games",
    "kgcache.policy.agent": "Agent.load Agent.act",
    "kgcache.policy.architectures": "register",
    "kgcache.policy.game": "Turn",
    "kgcache.policy.network": "LayeredEmbedding LayeredMLP",
    "kgcache.policy.reader.network": "Network Network.hidden",
    "kgcache.policy.residual": "ResidualLoss ResidualLoss.forward",
    "kgcache.policy.step": "Step",
    "kgcache.policy.training": "Trainer Trainer.train",
    "kgcache.sources.wordnet.source": "WordNetSource",
    "kgcache.text.analysis": "analyze",
    "kgcache.trees.browse.classes": "list_classes describe_class branch vocabulary",
    "kgcache.trees.browse.concepts": "list_nodes describe_node",
    "kgcache.trees.browse.layers": "describe_layers",
    "kgcache.trees.browse.objects": "list_objects describe_object review",
    "kgcache.trees.browse.search": "search",
    "kgclient": "AbstractionWrapper Client ServiceError",
    "kgclient:Client": "abstract abstract_batch abstract_entities build trees tree vocabulary diff analyze "
    "export_tree import_tree delete_tree act act_batch policies policy put_policy delete_policy sources "
    "health close",
    "kgclient.gymnasium": "AbstractionWrapper ClassObservation VectorAbstractionWrapper",
    "kgclient.indices": "ClassIndices",
}
"""The importable names that the manual shows."""

WITHDRAWN = {
    "kgcache.text.analysis:analyze | pace": "kgcache.pacing.PACER",
    "kgcache.text.analysis:analyze | pace at 3": "kgcache.pacing.PACER",
    "kgcache policies | --json": "kgcache policies list --json",
}
"""What the last release offered and this one does not, with what takes its place."""


def shown_names():
    return [f"{home}{'.' if ':' in home else ':'}{name}" for home in SHOWN for name in SHOWN[home].split()]


def surface(names):
    """`offers` may only grow, and what a caller `must` give for a thing that it had may only shrink."""
    facts = [*_routes(), *_commands(typer.main.get_command(app), "kgcache"), *_settings(), *_callables(names)]
    return {
        "offers": sorted({f"{thing} | {part}".rstrip(" |") for thing, part, _ in facts}),
        "must": sorted({f"{thing} | {part}" for thing, part, required in facts if required}),
    }


def _routes():
    reference = create_app().openapi()
    for path, methods in reference["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield route, "", False
            for parameter in operation.get("parameters", []):
                yield route, f"{parameter['in']} {parameter['name']}", parameter.get("required", False)
            for content in operation.get("requestBody", {}).get("content", {}).values():
                for field, required in _fields(content.get("schema", {}), reference, "body"):
                    yield route, field, required and field.count(".") == 1
            for status, reply in operation["responses"].items():
                for content in reply.get("content", {}).values() if status.startswith("2") else ():
                    for field, _ in _fields(content.get("schema", {}), reference, "reply"):
                        yield route, field, False


def _fields(schema, reference, at, seen=()):
    if (name := schema.get("$ref")) and name not in seen:
        yield from _fields(
            reference["components"]["schemas"][name.split("/")[-1]], reference, at, (*seen, name)
        )
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if inner:
            yield from _fields(inner, reference, at, seen)
    for field, inner in schema.get("properties", {}).items():
        yield f"{at}.{field}", field in schema.get("required", ())
        yield from _fields(inner, reference, f"{at}.{field}", seen)


def _commands(command, line):
    yield line, "", False
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield line, f"argument {place}", argument.required
    for option in command.params:
        for flag in () if option in arguments else (*option.opts, *option.secondary_opts):
            yield line, flag, option.required
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{line} {name}")


def _settings():
    for name in Settings.model_fields | ServerSettings.model_fields:
        yield f"KGCACHE_{name.upper()}", "", False


def _callables(names):
    for name in names:
        thing = resolve_name(name)
        yield name, "", False
        if inspect.isclass(thing) and issubclass(thing, Exception):
            continue
        for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
            if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
                yield name, parameter.name, parameter.default is parameter.empty
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                yield name, f"{parameter.name} at {place}", False
