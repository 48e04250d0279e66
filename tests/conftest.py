import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import samples
from hypothesis import settings

import phraseme

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("PHRASEME_DATA"):
        pytest.skip("PHRASEME_DATA does not name the corpora")
    return Path(os.environ["PHRASEME_DATA"]).resolve()


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy") / "model"
    phraseme.train(samples.toy_corpus(), folder, lang="en", trees=60, folds=4)
    return folder


@pytest.fixture(scope="session")
def toy(toy_model):
    return phraseme.load(toy_model)


@pytest.fixture(scope="session")
def english():
    return phraseme.load("en")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    pytest.importorskip("transformers")
    return samples.tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def run(tmp_path):
    """Run the command in the test's folder, and check its exit status."""

    def run(*arguments, status=0, input="", env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "phraseme", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
            **options,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=quiet)
