"""What a release offers to programs. Run it at a release, into that release's interface.json."""

import inspect
import json
from typing import get_args

import typer

import raytm
from raytm.cli import app


def _choices(annotation):
    if isinstance(annotation, str):
        return [annotation]
    return sorted(choice for each in get_args(annotation) for choice in _choices(each))


def commands(command=None, name="raytm"):
    """Each command's arguments in order, and its options by each of their spellings."""
    command = command or typer.main.get_command(app)
    if hasattr(command, "commands"):
        subcommands = (commands(each, f"{name} {word}") for word, each in command.commands.items())
        return {name: offer for found in subcommands for name, offer in found.items()}
    offer, arguments = {}, 0
    for parameter in command.params:
        arguments += parameter.param_type_name == "argument"
        is_option = parameter.param_type_name == "option"
        for word in parameter.opts if is_option else [f"argument {arguments}"]:
            offer[word] = {
                "required": parameter.required,
                "default": None if parameter.default is None else str(parameter.default),
                "repeats": parameter.multiple or parameter.nargs == -1,
                "takes_value": not getattr(parameter, "is_flag", False),
                "choices": _choices(parameter.type_descriptor.annotation),
            }
    return {name: offer}


def _parameters(function):
    offer = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        required = each.default is each.empty
        offer[each.name] = {
            "required": required,
            "default": None if required else repr(each.default),
            "place": None if each.kind == each.KEYWORD_ONLY else place,
        }
    return offer


def signatures():
    """The parameters of each public function and method. A property has none."""
    found = {}
    for name in raytm.__all__:
        value = getattr(raytm, name)
        found[name] = _parameters(value)
        for member, each in inspect.getmembers(value) if inspect.isclass(value) else ():
            if not member.startswith("_"):
                found[f"{name}.{member}"] = _parameters(each) if callable(each) else {}
    return found


if __name__ == "__main__":
    print(json.dumps(commands() | signatures(), indent=1))
