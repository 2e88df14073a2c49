"""Adds one step to the build: compiling the kernels. All else is in pyproject.toml."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithKernels(build_py):
    def run(self) -> None:
        super().run()
        root = Path() if self.editable_mode else Path(self.build_lib)
        shutil.rmtree(root / "matcher" / "precompiled", ignore_errors=True)
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-B", "-m", "matcher.precompile"]
            if subprocess.run(command, cwd=root, env=os.environ | {"NUMBA_CACHE_DIR": cache}).returncode:
                self.warn("the kernels were not compiled, so the first run will do that")


setup(cmdclass={"build_py": BuildWithKernels})
