"""Installs spaCy's German model from conda-forge into the environment of the Python that runs this.

The package of the same name on PyPI is not from spaCy's makers. Needs zstandard; does nothing if the model is there.
"""

import hashlib
import importlib.util
import io
import sys
import sysconfig
import tarfile
import tempfile
import urllib.request
import zipfile
from pathlib import Path

MODEL = "de_core_news_sm"
PACKAGE = f"spacy-model-{MODEL}-3.8.0-pyhd8ed1ab_0"
URL = f"https://conda.anaconda.org/conda-forge/noarch/{PACKAGE}.conda"
SHA256 = "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc"


def install(site_packages: Path) -> None:
    import zstandard

    with urllib.request.urlopen(URL, timeout=120) as reply:
        package = reply.read()
    if hashlib.sha256(package).hexdigest() != SHA256:
        sys.exit(f"{URL} is not the expected file; nothing was installed")
    payload = zstandard.open(io.BytesIO(zipfile.ZipFile(io.BytesIO(package)).read(f"pkg-{PACKAGE}.tar.zst")))
    with tarfile.open(fileobj=payload, mode="r|") as files, tempfile.TemporaryDirectory(dir=site_packages) as draft:
        files.extractall(draft, filter="data")
        # The model's folder comes last, so that an interrupted run does not pass for a finished one.
        for folder in sorted(Path(draft, "site-packages").iterdir(), key=lambda path: path.name == MODEL):
            if not (site_packages / folder.name).exists():
                folder.rename(site_packages / folder.name)


if __name__ == "__main__" and not importlib.util.find_spec(MODEL):
    try:
        install(Path(sysconfig.get_path("purelib")))
    except (ImportError, OSError) as error:
        sys.exit(f"cannot install {MODEL}: {error}")
    print(f"Installed {MODEL} from conda-forge.", file=sys.stderr)
