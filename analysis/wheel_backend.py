"""What pip calls to build a wheel (PEP 517): the two packages, with the program inside."""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

VERSION = re.findall(r"^VERSION := (\S+)", Path("Makefile").read_text("utf-8"), re.M)[0]
NAME = f"rollsweep-{VERSION}"
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

METADATA = f"""Metadata-Version: 2.1
Name: rollsweep
Version: {VERSION}
Summary: Rolling friction in the Open Dynamics Engine: sweeps, heaps and fits
License: GPL-3.0-or-later for the built program, which links GSL; MIT for the rest
Requires-Python: >=3.10
Requires-Dist: xarray
Requires-Dist: netCDF4
Requires-Dist: matplotlib
"""

WHEEL = f"Wheel-Version: 1.0\nGenerator: rollsweep\nRoot-Is-Purelib: false\nTag: {TAG}\n"


def build_program() -> bytes:
    with tempfile.TemporaryDirectory() as build:
        program = Path(build, "rollsweep")
        subprocess.run(["make", f"-j{os.cpu_count()}", f"BUILD={build}", program], check=True)
        subprocess.run(["strip", program], check=True)
        return program.read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    info, source = f"{NAME}.dist-info", Path("analysis")
    paths = sorted([*source.glob("rollsweep*/*.py"), *source.glob("rollsweep*/py.typed")])
    files = {str(path.relative_to(source)): path.read_bytes() for path in paths} | {
        "rollsweep/bin/rollsweep": build_program(),
        f"{info}/LICENSE": Path("LICENSE").read_bytes(),
        f"{info}/COPYING": Path("data/rolls/COPYING").read_bytes(),
        f"{info}/METADATA": METADATA.encode(),
        f"{info}/WHEEL": WHEEL.encode(),
        f"{info}/entry_points.txt": b"[console_scripts]\nrollsweep = rollsweep.program:main\n",
    }
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()

    wheel_name = f"{NAME}-{TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/bin/" in name else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Of the last commit, as `make dist` is."""
    name = f"{NAME}.tar.gz"
    options = [f"--prefix={NAME}/", f"--add-virtual-file={NAME}/PKG-INFO:{METADATA}"]
    subprocess.run(
        ["git", "archive", *options, "-o", Path(sdist_directory, name), "HEAD"], check=True
    )
    return name
