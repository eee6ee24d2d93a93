"""The process that tests/command.py forks. Importing this does all that the commands would each do at their start."""

import atexit
import gc
import importlib
import multiprocessing
import os
import pkgutil
import sys
from contextlib import redirect_stdout, suppress
from io import StringIO

import bot
from bot.settings import OWN_MODEL
from bot.text.nli import Entailment
from bot.util.errors import Failure
from tests import speed_ups

NOT_IMPORTED = ("__main__", ".wsgi", ".migrations.env", ".nli.transformers_model")
"""The first three run something. The last imports transformers, which few tests need."""
LIBRARIES = ("bs4", "openpyxl", "pytest")
"""Those that are imported late. A fork imports pytest because it is the main program."""


def preload():
    with redirect_stdout(StringIO()):  # so that no module takes the output for a terminal
        for name in [*(module.name for module in pkgutil.walk_packages(bot.__path__, "bot.")), *LIBRARIES]:
            if not name.endswith(NOT_IMPORTED):
                importlib.import_module(name)
    speed_ups.turn_on()
    with suppress(Failure):  # the commands that need the model will say what is wrong
        import torch

        torch.set_num_threads(1)  # a fork would wait for threads that it does not have
        Entailment(OWN_MODEL).prove()
    gc.freeze()


def run_command(arguments, env, streams):
    os.environ.clear()
    os.environ.update(env)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), number)
    sys.stdin, sys.argv = os.fdopen(0, encoding="utf-8"), ["borderbot", *arguments]
    multiprocessing.set_start_method(None, force=True)  # as in a new process
    atexit._clear()
    try:
        bot.cli.main()
    finally:
        atexit._run_exitfuncs()  # multiprocessing ends a fork without that


preload()
