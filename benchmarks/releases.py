"""Running one version of phraseme, so that two can be timed side by side."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """At the peak of the largest process."""


class Release:
    """A copy of a source folder, compiled as pip would, with a cache folder of its own."""

    def __init__(self, source: Path, folder: Path) -> None:
        if not (source / "phraseme/__init__.py").is_file():
            raise SystemExit(f"{source}: expected the folder that holds the package, such as src")
        for each in source, *source.resolve().parent.glob("packages/*/src"):
            shutil.copytree(each, folder / "src", dirs_exist_ok=True)
        compileall.compile_dir(folder / "src", quiet=1)
        self._cache = folder / "cache"
        paths = [str(folder / "src"), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(paths),
            "XDG_CACHE_HOME": str(self._cache),
        }
        # The peers' weights stay where they are.
        cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        self._environment.setdefault("HF_HOME", str(Path(cache, "huggingface")))

    def forget(self) -> None:
        """Make the next run a first run."""
        shutil.rmtree(self._cache, ignore_errors=True)

    def _run(self, module: str, arguments, cores: int) -> tuple[Cost, str]:
        chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        wrapper = ["taskset", "-c", chosen, shutil.which("time"), "-f", "%M", sys.executable, "-m"]
        start = time.perf_counter()
        done = subprocess.run(
            [*wrapper, module, *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=ROOT,
            env=self._environment,
        )
        if done.returncode:
            raise SystemExit(done.stderr)
        megabytes = int(done.stderr.split()[-1]) * 1024 / 1e6
        return Cost(time.perf_counter() - start, megabytes), done.stdout

    def command(self, *arguments, cores: int = 1) -> Cost:
        """Start-up included."""
        return self._run("phraseme", arguments, cores)[0]

    def probe(self, *arguments, cores: int = 1, module: str = "probes") -> Cost:
        """The seconds are those that the probe prints, without loading."""
        cost, output = self._run(f"benchmarks.{module}", arguments, cores)
        return Cost(float(output.split()[-1]), cost.megabytes)
