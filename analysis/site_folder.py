"""Prints where this Python keeps packages under a prefix, relative to it: after "0 " if it really
looks there, and otherwise after "1 ". Usage: site_folder.py PREFIX"""

import site
import sys
from pathlib import Path

prefix = Path(sys.argv[1])
searched = [Path(folder) for folder in [*site.getsitepackages(), site.getusersitepackages()]]
inside = [folder for folder in searched if folder.parent.parent == prefix / "lib"]
usual = f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
print(f"0 {inside[0].relative_to(prefix)}" if inside else f"1 {usual}")
