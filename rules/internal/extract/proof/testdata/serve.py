"""Runs programs against a stand-in for the A2A SDK 0.3.

Each line of input holds a program's files and some environments. Each line of output holds the card that is served in
each environment, or no cards if the program fails in one of them.
"""
import copy
import functools
import importlib.util
import io
import json
import os
import re
import sys
import types

TEXT_LISTS = ("tags", "default_input_modes", "default_output_modes")


class Model:
    def __init__(self, **fields):  # as pydantic does, it copies a list but not the models in it
        vars(self).update({name: list(value) if isinstance(value, list) else value for name, value in fields.items()})

    def model_copy(self, update=(), deep=False):
        copied = copy.deepcopy(self) if deep else copy.copy(self)
        vars(copied).update(update)
        return copied


def as_json(model):
    for name, value in vars(model).items():
        if name in TEXT_LISTS:
            assert all(isinstance(item, str) for item in value)
    return {re.sub("_(.)", lambda m: m[1].upper(), name): value for name, value in vars(model).items()}


class Application:
    last = None

    def __init__(self, agent_card, http_handler, card_modifier=None):
        self.agent_card, self.card_modifier = agent_card, card_modifier

    def build(self):
        Application.last = self

    def get_card(self):
        return self.card_modifier(self.agent_card) if self.card_modifier else self.agent_card


for module_name in ("a2a", "a2a.types", "a2a.server", "a2a.server.apps"):
    sys.modules[module_name] = types.ModuleType(module_name)
vars(sys.modules["a2a.types"]).update(AgentCard=Model, AgentSkill=Model, AgentCapabilities=Model)
sys.modules["a2a.server.apps"].A2AStarletteApplication = Application
compiled = functools.lru_cache(compile)


class Importer:
    files = {}

    def find_spec(self, name, path, target=None):
        return importlib.util.spec_from_loader(name, self) if name + ".py" in self.files else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        path = module.__name__ + ".py"
        module.open = lambda name: io.StringIO(self.files[name])
        exec(compiled(self.files[path], path, "exec"), vars(module))


def serve(files, environment):
    Importer.files, Application.last, os.environ = files, None, dict(environment)
    for path in files:
        sys.modules.pop(path.removesuffix(".py"), None)
    importlib.import_module("main")
    return json.loads(json.dumps(Application.last.get_card(), default=as_json))


sys.meta_path.insert(0, Importer())
sys.setrecursionlimit(120)
for line in sys.stdin:
    request = json.loads(line)
    try:
        cards = [serve(request["files"], environment) for environment in request["environments"]]
    except Exception:
        cards = []
    print(json.dumps(cards), flush=True)
