import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
import xarray as xr

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ROLLSWEEP_BUILD", ROOT / "build"))
PROGRAM = BUILD / "rollsweep"


class Shell:
    """Runs the program in an empty folder."""

    def __init__(self, folder):
        self.folder = folder
        self.count = 0

    def __call__(self, *arguments, code=0, **options):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
            **options,
        )
        assert done.returncode == code, done.stderr
        return done

    def start(self, *arguments):
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def refusal(self, *arguments, code=2, **options):
        """The one line that explains a failure."""
        lines = self(*arguments, code=code, **options).stderr.splitlines()
        assert len(lines) == 1, lines
        return lines[0]

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def file(self, text, *options):
        """The results file of an experiment."""
        self.count += 1
        name = f"sweep{self.count}"
        self.write(f"{name}.yaml", text)
        self("run", f"{name}.yaml", "-o", f"{name}.h5", "--quiet", *options)
        return self.folder / f"{name}.h5"

    def sweep(self, scene="incline", extra="", **parameters):
        lines = [f"  {key}: {value}\n" for key, value in parameters.items()]
        return xr.load_dataset(self.file(f"scene: {scene}\nparameters:\n{''.join(lines)}{extra}"))


def findings_of(results):
    """Those of a results file or of its Dataset, by kind."""
    if isinstance(results, xr.Dataset):
        found = json.loads(results.attrs["findings"])
    else:
        shown = subprocess.check_output([PROGRAM, "show", results, "--json"])
        found = json.loads(shown)["findings"]
    return {each["kind"]: each for each in found}


def limit_file_size(size):
    """For `preexec_fn`: as good as a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def rollsweep(tmp_path):
    return Shell(tmp_path)
