"""Every command of the Procfile and of jobs.yaml, run as the platform runs it."""

import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
import zipfile
from pathlib import Path

import pytest
import requests
import sqlalchemy as sa
import yaml
from huggingface_hub.constants import HF_HOME
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.servers import mariadb as toolsdb
from tests.servers.process import free_port
from tests.sources.world import build_grid

ROOT = Path(__file__).parents[2]
PROCFILE = dict(line.split(": ", 1) for line in (ROOT / "Procfile").read_text().splitlines())
FIRST_JOBS, WRITING_JOB = ((ROOT / name).read_text() for name in ("jobs.yaml", "toolforge/writing-job.yaml"))
JOBS = {job["name"]: job for job in yaml.safe_load(FIRST_JOBS + WRITING_JOB)}


@pytest.fixture
def image(tmp_path):
    """The checkout as the build copies it."""
    folder = tmp_path / "workspace"
    shutil.copytree(ROOT / "toolforge", folder / "toolforge")
    for name in ("bot", "config.yaml", ".python-version"):
        (folder / name).symlink_to(ROOT / name)
    return folder


@pytest.fixture
def tool(tmp_path, monkeypatch, mariadb_url):
    """Toolforge's environment. Only ToolsDB's host and the model's cache are named in addition."""
    (folder := tmp_path / "tool").mkdir()
    url = sa.make_url(mariadb_url)
    monkeypatch.delenv("BORDERBOT_HOME")
    for name, value in {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "HOME": tmp_path / "not-the-tool's",
        "HF_HOME": HF_HOME,
        "TOOL_DATA_DIR": folder,
        "TOOL_TOOLSDB_USER": toolsdb.USER,
        "TOOL_TOOLSDB_PASSWORD": toolsdb.PASSWORD,
        "BORDERBOT_DATABASE": f"mysql://{url.host}:{url.port}/{url.database}",
    }.items():
        monkeypatch.setenv(name, str(value))
    return folder / "borderbot"


@pytest.fixture
def start(image, tool):
    started = []

    def start(entry, **env):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(subprocess.Popen(["bash", "-c", PROCFILE[entry]], cwd=image, env=os.environ | env, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.wait()


def finish(process, status=0):
    output = process.communicate(timeout=300)[0]
    assert process.returncode == status, output
    assert not re.search("[\x1b\r]|Traceback", output), output
    return output


def install_broken_torch(image, start):
    """Runs install-model on a wheel whose `torch` fails on import."""
    with zipfile.ZipFile(image / "torch-0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("torch/__init__.py", "raise SystemExit('imported the installed torch')")
        wheel.writestr("torch-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: torch\nVersion: 0\n")
        wheel.writestr("torch-0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("torch-0.dist-info/RECORD", "")
    (image / "toolforge/requirements-model.txt").write_text("--no-index\n./torch-0-py3-none-any.whl\n")
    return finish(start("install-model"))


def test_each_entry_has_a_test_and_each_job_an_entry():
    assert list(PROCFILE) == [
        "web",
        "install-model",
        "check-setup",
        "read-borders",
        "watch-edits",
        "back-up",
        "apply-edits",
    ]
    assert not any(map(shutil.which, PROCFILE))
    for job in JOBS.values():
        limit = re.search(r"--max-time (\d+)", PROCFILE[job["command"]])
        assert job["name"] == "backup" or job["timeout"] > int(limit[1]) + 60
        assert (job["mount"], bool(job["mem"])) == ("all", True)


def test_the_jobs_that_are_loaded_first_do_not_write():
    assert ["--write" in PROCFILE[job["command"]] for job in yaml.safe_load(FIRST_JOBS)] == [False] * 3


def mebibytes(memory):
    return int(memory[:-2]) * {"Mi": 1, "Gi": 1024}[memory[-2:]]


def test_one_off_jobs_have_names_of_their_own_and_fit_the_quota_beside_two_shards(tmp_path):
    """For a built image the platform writes NAME.out and NAME.err only with --filelog. It runs commands with sh."""
    platform = """toolforge() {
        case "$*" in *--filelog*) eval "printf '%s|' $3 ${12} $5" > ~/$3.out; echo >> ~/$3.out; : > ~/$3.err;; esac
    }"""
    typed = """once check-setup; bot apply --write; bot status; bot undo "Côte d'Ivoire" --write; bot run"""
    script = f"{platform}\n. {ROOT}/toolforge/shell-commands\n{typed}"
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, env=os.environ | {"HOME": tmp_path})

    setup, apply, status, undo, run = jobs = [line.split("|")[:-1] for line in done.stdout.splitlines()]
    assert undo[2:] == ["launcher", "toolforge/launch", "bot", "undo", "Côte d'Ivoire", "--write"]
    assert not {name for name, *_ in jobs} & JOBS.keys()
    assert setup[1] == run[1] == JOBS["read"]["mem"]
    page = yaml.safe_load((ROOT / "service.template").read_text())
    in_use = sum(mebibytes(job["mem"]) for job in (JOBS["read"], *JOBS.values(), page))
    assert all(in_use + mebibytes(job[1]) <= mebibytes("8Gi") for job in (apply, status, undo))
    assert not [*tmp_path.glob("once-*")]


def test_the_model_libraries_go_into_the_tool_folder_once(editable, image, tool, start):
    assert "Successfully installed torch-0" in install_broken_torch(image, start)
    assert "Successfully" not in finish(start("install-model"))
    assert len(list(tool.glob("libraries/*/torch"))) == 1
    assert tool.stat().st_mode & 0o077 == 0
    assert "imported the installed torch" in finish(start("check-setup"), status=1)


@pytest.mark.parametrize(("config", "days"), [("", "7"), ("keep_days: # unset", "7"), ("keep_days: 90", "")])
def test_the_jobs_prune_their_logs_unless_the_operator_has_chosen_a_time(image, tmp_path, config, days):
    (home := tmp_path / "borderbot").mkdir()
    (home / "config.yaml").write_text(config)
    env = {"TOOL_DATA_DIR": str(tmp_path), "PATH": os.environ["PATH"]}
    script = '. toolforge/environment; printf %s "$BORDERBOT_KEEP_DAYS"'
    assert subprocess.check_output(["sh", "-c", script], cwd=image, env=env, text=True) == days


def test_a_job_without_the_mount_says_so(start):
    assert "--mount all" in finish(start("read-borders", TOOL_DATA_DIR=""), status=2)


def test_a_night_on_toolforge(editable, image, tool, start):
    stated = build_grid(editable, 2, 2)
    assert "FAILED" not in finish(start("check-setup"))
    finish(start(JOBS["read"]["command"], READ_SCOPE="--all"))
    assert editable.wikidata.writes == []
    assert not list(tool.glob("*.db"))

    install_broken_torch(image, start)  # what follows has too little memory for torch
    finish(start(JOBS["apply"]["command"]))
    borders = [each for id_ in dict(stated.keys()) for each in editable.wikidata.entity(id_)["claims"]["P47"]]
    assert sum("P654" in each.get("qualifiers", {}) for each in borders) == len(stated) == 8
    assert "Copied" in finish(start(JOBS["backup"]["command"]))
    digest = finish(start(JOBS["watch"]["command"]))
    assert ("8 written statements checked" in digest, "have not run" in digest) == (True, False)

    port = free_port()
    login = {"URL": "https://tool.example", "CLIENT_ID": "id", "CLIENT_SECRET": "secret", "SECRET_KEY": "k" * 32}
    login = {f"BORDERBOT_REVIEW__{name}": value for name, value in login.items()}
    web = start("web", PORT=str(port), BIND_ADDRESS="127.0.0.1", **login)
    health = yaml.safe_load((ROOT / "service.template").read_text())["health-check-path"]
    for _ in range(300):
        try:
            assert requests.get(f"http://127.0.0.1:{port}{health}", timeout=30).status_code == 200
            break
        except requests.ConnectionError:
            time.sleep(0.1)
    assert requests.get(f"http://127.0.0.1:{port}/", headers={"Host": "tool.example"}, timeout=30).status_code == 200
    web.terminate()
    web.wait(15)
    finish(web)


def test_the_pins_follow_pyproject_and_keep_torch_out_of_the_image():
    def pins(name):
        return dict(line.split("==") for line in (ROOT / name).read_text().splitlines() if line[0] not in "#-")

    in_image, beside_it = pins("requirements.txt"), pins("toolforge/requirements-model.txt")
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        pin = (in_image | beside_it).get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"{wanted} is not pinned: run toolforge/pin.py"
    assert not {"torch", "transformers"} & in_image.keys()
    assert beside_it["torch"].endswith("+cpu")
    assert not [name for name in in_image | beside_it if re.match("nvidia|cuda|triton", name)]
