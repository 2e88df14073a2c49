"""Adds one step to the build: compiling the kernels. All else is in pyproject.toml."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

_KERNELS = Path("matcher", "precompiled")


class BuildWithKernels(build_py):
    def run(self) -> None:
        super().run()
        root = Path() if self.editable_mode else Path(self.build_lib)
        if not self.editable_mode:
            shutil.rmtree(root / _KERNELS, ignore_errors=True)
            if _KERNELS.exists():  # they are used again if no source has changed
                shutil.copytree(_KERNELS, root / _KERNELS)
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-B", "-m", "matcher.precompile"]
            if subprocess.run(command, cwd=root, env=os.environ | {"NUMBA_CACHE_DIR": cache}).returncode:
                shutil.rmtree(root / _KERNELS, ignore_errors=True)
                self.warn("the kernels were not compiled, so the first run will do that")


setup(cmdclass={"build_py": BuildWithKernels})
