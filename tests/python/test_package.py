import os
import subprocess
import sys

from support import BUILD, PYTHON_ENVIRONMENT, Case


class TestPackage(Case):
    def python(self, *arguments: str, **environment: str) -> str:
        result = subprocess.run([sys.executable, *arguments], cwd=self.scratch, text=True,
                                env=PYTHON_ENVIRONMENT | environment, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_stubs_agree_with_the_module(self) -> None:
        self.python("-m", "mypy.stubtest", "threadscope._native", MYPYPATH=str(BUILD / "python"))

    def test_install(self) -> None:
        subprocess.run([os.environ["TS_CMAKE"], "--install", BUILD, "--component", "python"],
                       env=os.environ | {"DESTDIR": str(self.scratch)}, check=True)
        site = next(self.scratch.rglob("py.typed")).parent.parent
        self.assertTrue((site / "threadscope/_native.pyi").exists())
        self.assertIn(str(site), self.python("-c", "import threadscope; print(threadscope)",
                                             PYTHONPATH=str(site)))
        if (real := f"/{site.relative_to(self.scratch)}").startswith("/usr/local/lib/"):
            self.assertIn(real, self.python("-c", "import site; print(site.getsitepackages())"))
