"""Loading our own model takes most of a second, so a test process loads it once and all its tests share the weights.

The installed command loads it in full, and so does every use of another model.
"""

from copy import copy, deepcopy
from functools import cache

from bot.settings import OWN_MODEL
from bot.text import nli
from bot.text.nli.loading import inference_network

_loaded_once = cache(inference_network)


def share_the_model():
    nli.inference_network = _network


def _network(name, precision):
    if name != OWN_MODEL:
        return inference_network(name, precision)
    network = copy(_loaded_once(name, precision))
    network._tables = deepcopy(network._tables)  # each remembers its own scores
    return network
