"""From a model's name to a network that works, or to a message that says what to do."""

import gc
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from bot.domain.compass import Direction
from bot.settings import OWN_MODEL
from bot.text.nli.downloads import BASE, OWN_WEIGHTS, Repository
from bot.text.nli.encoding import Encoder
from bot.text.nli.questions import Mark, Network, Premise, Question
from bot.util.errors import Failure
from bot.util.stopping import Stopped

T = TypeVar("T")

_RIVER = Premise("The town lies on a wide river.")
PROOF = {
    Question(_RIVER, "The town is on a river."): True,
    Question(_RIVER, "The town is not on a river."): False,
    Question(_RIVER, "The town has nine red trams."): False,
}
"""Whether each premise entails its hypothesis. A wrong tokenizer or a wrong order of labels gets one of them wrong."""

_BORDER = Premise(
    "Alba borders Bern to the north.", (Mark(0, 4, is_subject=True), Mark(13, 17), Mark(25, 30, Direction.N))
)
OWN_PROOF = {
    Question(_BORDER, "Alba borders Bern to the north.", "Bern", Direction.N): True,
    Question(_BORDER, "Alba borders Bern to the south.", "Bern", Direction.S): False,
}

_SECOND_CORE = Lock()
_RENAME = "name another model in the setting model.name (for English) or model.multilingual"
_NO_MEMORY = re.compile(
    "out of memory|allocate memory|not enough memory|bad_alloc|start new thread|failed to map segment"
    "|could not create a primitive$",
    re.IGNORECASE,
)
"""How Python, torch and the libraries beneath it say so, in errors of every class."""


def own_weights(name: str) -> Path | None:
    """The weights that a name stands for if it is our own model, or a folder with one that was trained like it."""
    file = OWN_WEIGHTS if name == OWN_MODEL else Path(name, OWN_WEIGHTS.name)
    return file if name == OWN_MODEL or file.exists() else None


def inference_network(name: str, precision: str) -> Network:
    """The network, proven on known questions."""

    def hardware() -> Any:
        from bot.text.nli.hardware import Hardware

        return Hardware.best(precision)

    def own(base: Path, weights: Path) -> Network:
        with _collecting_no_garbage(), _on_the_second_core(lambda: Encoder(base)) as encoder:
            from bot.text.nli.own_model import OwnNetwork

            return _proven(OwnNetwork(base, weights, encoder.result(), hardware()), OWN_PROOF)

    def general(folder: Path) -> Network:
        from bot.text.nli.transformers_model import TransformersNetwork

        return _proven(TransformersNetwork(folder, hardware()), PROOF)

    if not (weights := own_weights(name)):
        return _load(name, general)
    cure = "Install borderbot again" if name == OWN_MODEL else f"Copy {weights} again"
    return from_hub(BASE, lambda base: own(base, weights), name, cure)


def mask_filler(name: str) -> tuple[Any, Any]:
    """The tokenizer and network of a model that guesses masked words, as transformers has them."""
    from bot.text.nli.hardware import Hardware
    from bot.text.nli.transformers_model import load

    return _load(name, lambda folder: load(folder, "AutoModelForMaskedLM", Hardware.best("float32")))


def from_hub(repository: Repository, read: Callable[[Path], T], name: str, cure: str = "") -> T:
    """What `read` makes of the repository's folder. Missing and damaged files are fetched, and the hub is otherwise
    left alone. `cure` is for a model that fails although its files are whole.
    """

    def loading(cure: str) -> Any:
        return failing(f"cannot load the model {name}", f". {cure}, or {_RENAME}")

    reach = "that huggingface.co is within reach"
    with loading(f"Check {reach}" if repository.commit else f"Check the spelling and {reach}"):
        folder = repository.folder() or repository.download()
    with suppress(_Unusable), loading(""):
        return _checked(repository, folder, read)
    try:
        folder = repository.download()
        if damaged := repository.damaged(folder):
            folder = repository.download(damaged)
    except Exception:  # the hub is out of reach, so say what is wrong here
        cure = ""
    with loading(cure or "Run again with huggingface.co within reach, so that what is wrong is fetched again"):
        return _checked(repository, folder, read)


class _Unusable(Failure):
    """The model is at fault."""


@contextmanager
def failing(what: str, cure: str = "") -> Iterator[None]:
    """The libraries raise errors of all kinds. None of them is the fault of the text that was read."""
    try:
        yield
    except Exception as error:
        cause = (str(error).strip() or repr(error)).splitlines()[0].rstrip(".")
        if isinstance(error, MemoryError) or _NO_MEMORY.search(cause):
            raise Failure(f"out of memory ({cause}). Give the process more, or free some, and run again") from None
        if isinstance(error, ImportError | Stopped):
            raise
        raise _Unusable(f"{what}: {cause}{cure}") from None


@contextmanager
def _on_the_second_core(work: Callable[[], T]) -> Iterator[Future[T]]:
    """While the first imports torch. Such jobs take turns, or they would slow that down."""

    def in_turn() -> T:
        with _SECOND_CORE:
            return work()

    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(in_turn)


@contextmanager
def _collecting_no_garbage() -> Iterator[None]:
    """What an import makes stays, and looking through it again and again takes a fifth of torch's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # and back again, which makes it all old without a look
        gc.unfreeze()
        if was_on:
            gc.enable()


def _load(name: str, read: Callable[[Path], T]) -> T:
    if not Path(name).is_dir():
        return from_hub(Repository(name), read, name, "Its files are as the hub has them, so tell its author")
    with failing(f"cannot load the model {name}", f". Copy all of its files into that folder again, or {_RENAME}"):
        return _checked(Repository(name), Path(name), read)


def _checked(repository: Repository, folder: Path, read: Callable[[Path], T]) -> T:
    with _on_the_second_core(lambda: repository.damaged(folder)) as checking:
        try:
            return read(folder)
        finally:
            if damaged := checking.result():
                raise ValueError(f"{damaged[0]} is missing or damaged")


def _proven(network: Network, proof: Mapping[Question, bool]) -> Network:
    if {question: score > 0.5 for question, score in network.entailments([*proof])} != proof:
        raise ValueError("it cannot tell a true sentence from a false one")
    return network
