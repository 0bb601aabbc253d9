"""The functions of the module that PEER_TOOLS names."""

import importlib
import inspect
import os

_members = inspect.getmembers(importlib.import_module(os.environ["PEER_TOOLS"]), inspect.isfunction)
TOOLS = {name: function for name, function in _members if not name.startswith("_")}
