"""A model that is broken scores nothing, and the message says how to mend it."""

import json
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from bot.text.nli import Entailment, Premise, Question
from bot.text.nli.downloads import BASE, OWN_WEIGHTS, Repository
from bot.util.errors import Failure
from tests.snapshots import kelmar

PREMISE = Premise("X is bordered by Y to the east.")
QUESTIONS = [Question(PREMISE, f"X borders Y to the {side}.") for side in ("east", "west")]
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
COMMIT = "c" * 40


@pytest.fixture(scope="module")
def real(general_entailment):
    return Repository(general_entailment.prove()).folder()


@pytest.fixture
def folder(real, tmp_path):
    """A copy of a general model, made of links."""
    (tmp_path / "model").mkdir()
    for name in FILES:
        (tmp_path / "model" / name).symlink_to(real / name)
    return tmp_path / "model"


def replace(file, content):
    file.unlink()  # never write through a link
    file.write_bytes(content)


def cut(file):
    with file.open("rb") as stream:
        start = stream.read(100_000)
    replace(file, start)


def configure(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    replace(folder / "config.json", json.dumps(config | changes).encode())


def shuffle_vocabulary(folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokenizer["model"]["vocab"][4:] = tokenizer["model"]["vocab"][:3:-1]
    replace(folder / "tokenizer.json", json.dumps(tokenizer).encode())


def label(*labels):
    return lambda folder: configure(folder, id2label=dict(enumerate(labels)))


DAMAGE = {
    "cut weights": (lambda folder: cut(folder / "model.safetensors"), "header"),
    "cut tokenizer": (lambda folder: cut(folder / "tokenizer.json"), "Unterminated"),
    "no tokenizer": (lambda folder: (folder / "tokenizer.json").unlink(), "its tokenizer is missing"),
    "no config": (lambda folder: (folder / "config.json").unlink(), "config.json"),
    "another model's tokenizer": (shuffle_vocabulary, "cannot tell a true sentence"),
    "a layer missing": (lambda folder: configure(folder, num_hidden_layers=13), "weights lack"),
    "labels reversed": (label("contradiction", "neutral", "entailment"), "cannot tell a true sentence"),
    "labels swapped": (label("neutral", "entailment", "contradiction"), "cannot tell a true sentence"),
    "other labels": (label("good", "neutral", "bad"), "not an inference model"),
}


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_broken_folder_is_refused_with_the_cause_and_the_cure(folder, damage, cause):
    damage(folder)
    with pytest.raises(Failure, match=f"cannot load the model {folder}: .*{cause}.*into that folder again"):
        Entailment(str(folder))(QUESTIONS)


def test_a_whole_folder_scores_as_the_hub_s_model_does_in_whatever_order_it_lists_the_labels(
    folder, general_entailment
):
    configure(folder, id2label={2: "CONTRADICTION", 1: "NEUTRAL", 0: "ENTAILMENT"})
    assert Entailment(str(folder))(QUESTIONS) == pytest.approx(general_entailment(QUESTIONS), abs=1e-4)


def test_a_folder_of_weights_trained_like_ours_is_used_if_they_are_whole(tmp_path):
    file = tmp_path / OWN_WEIGHTS.name
    file.symlink_to(OWN_WEIGHTS)
    assert Entailment(str(tmp_path)).prove() == str(tmp_path)
    cut(file)
    with pytest.raises(Failure, match=f"cannot load the model {tmp_path}: .*Copy {file} again"):
        Entailment(str(tmp_path)).prove()


@dataclass
class Cached:
    """A model in a cache of the hub that is one test's own."""

    name: str
    commit: str
    originals: dict[str, Path]
    root: Path
    settings: dict[str, str]
    asked: list[str] = field(default_factory=list)
    """The paths that the hub was asked for."""

    @property
    def folder(self):
        return self.root / f"models--{self.name.replace('/', '--')}" / "snapshots" / self.commit

    @property
    def fetched(self):
        return [Path(path).name for path in self.asked if "/resolve/" in path]

    def fill(self):
        """As with Xet storage, each blob is a link to a file outside the model's folder."""
        repository = self.folder.parents[1]
        for part in (repository / "refs", repository / "blobs", self.folder):
            part.mkdir(parents=True)
        (repository / "refs" / "main").write_text(self.commit)
        for name, original in self.originals.items():
            blob = repository / "blobs" / original.readlink().name
            blob.symlink_to(original)
            (self.folder / name).symlink_to(blob)
        return self


@pytest.fixture(params=["our own", pytest.param("another", marks=pytest.mark.slow)])
def cached(request, tmp_path):
    if request.param == "another":
        files = {name: request.getfixturevalue("real") / name for name in FILES}
        return Cached("our/model", COMMIT, files, tmp_path / "hub", {"BORDERBOT_MODEL__NAME": "our/model"}).fill()
    request.getfixturevalue("entailment").prove()
    files = {name: BASE.folder() / name for name in BASE.checksums}
    return Cached(BASE.name, BASE.commit, files, tmp_path / "hub", {}).fill()


@pytest.fixture
def hub(cached):
    """A stand-in for huggingface.co that holds that model."""
    files = cached.originals

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            file = files[Path(self.path).name]
            self.start(file.stat().st_size, ETag=file.readlink().name)

        def do_GET(self):
            path = urlsplit(self.path).path
            cached.asked.append(path)
            if "/resolve/" in path:
                body = files[Path(path).name].read_bytes()
            elif "/tree/" in path:
                tree = [{"path": name, "size": file.stat().st_size, "oid": "0" * 40} for name, file in files.items()]
                body = json.dumps([{"type": "file", **file} for file in tree]).encode()
            else:
                siblings = [{"rfilename": name} for name in files]
                body = json.dumps({"id": cached.name, "sha": cached.commit, "siblings": siblings}).encode()
            self.start(len(body))
            self.wfile.write(body)

        def start(self, length, **headers):
            self.send_response(200)
            for name, value in {"Content-Length": length, "X-Repo-Commit": cached.commit, **headers}.items():
                self.send_header(name, value)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def run(borderbot, cached, hub, tmp_path):
    snapshot = kelmar(tmp_path / "snapshot")
    environment = {"HF_HUB_CACHE": str(cached.root), "HF_ENDPOINT": hub, **cached.settings}
    yield lambda *, offline=False, status=0: borderbot(
        "run", "--snapshot", snapshot, env=environment | {"HF_HUB_OFFLINE": str(int(offline))}, status=status
    )
    shutil.rmtree(cached.root)


@pytest.mark.slow
def test_an_unfinished_download_fails_the_run_until_it_can_be_finished(cached, run):
    [name] = cached.originals.keys() & {"tokenizer.json", "sentencepiece.bpe.model"}
    (cached.folder / name).readlink().unlink()
    (cached.folder / name).unlink()
    assert "Run again with huggingface.co within reach" in run(offline=True, status=1).stderr
    assert "Dray" in run().stdout
    assert cached.fetched == [name]


def test_a_whole_download_is_used_without_asking_the_hub(cached, run):
    run()
    assert cached.asked == []


@pytest.mark.slow
def test_weights_that_differ_from_the_hub_s_by_one_bit_are_not_used_but_fetched_again(cached, run):
    blob = (cached.folder / "model.safetensors").readlink()
    weights = bytearray(blob.read_bytes())
    weights[len(weights) // 4] ^= 1
    (cached.root / "shared").write_bytes(weights)
    blob.unlink()
    blob.symlink_to(cached.root / "shared")
    assert "model.safetensors is missing or damaged" in run(offline=True, status=1).stderr
    assert "Dray" in run().stdout
    assert cached.fetched == ["model.safetensors"]


SHORT_OF_MEMORY = """
import re, resource, sys
import bot.text.nli.own_model
from bot.text.nli import Entailment

size = int(re.search(r"VmSize:\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024
resource.setrlimit(resource.RLIMIT_AS, (size + int(sys.argv[1]) * 2**20,) * 2)
Entailment("borderbot").prove()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
@pytest.mark.parametrize("mebibytes", [4, 300])
def test_running_out_of_memory_does_not_blame_the_model(entailment, mebibytes):
    entailment.prove()
    done = subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY, str(mebibytes)], capture_output=True, text=True)
    assert "Failure: out of memory" in done.stderr.splitlines()[-1]
