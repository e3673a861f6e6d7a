"""Rasa's own Python 3.10 environment and its trained models, kept in .tools/."""

import os
import shutil
import subprocess
import sys
import tempfile
from hashlib import sha256
from pathlib import Path

REQUIREMENTS = Path(__file__).resolve().with_name("requirements.txt")
ROOT = REQUIREMENTS.parents[2]
TOOLS = ROOT / ".tools" / "rasa"
PROJECT = ROOT / "bot" / "rasa"

SETTINGS = {
    "RASA_TELEMETRY_ENABLED": "false",
    "RASA_CACHE_DIRECTORY": str(TOOLS / "cache"),
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "PYTHONWARNINGS": "ignore::DeprecationWarning",
    "TF_CPP_MIN_LOG_LEVEL": "3",
}
_OF_NO_CONCERN_TO_RASA = ("NEO4J_", "DIWEN_STAFF_TOKEN", "DIWEN_TEST_")


def rasa_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(_OF_NO_CONCERN_TO_RASA)} | SETTINGS


def rasa_program() -> str:
    """Installed on first use, and again when the pins change."""
    venv = TOOLS / "venv"
    installed = venv / "requirements.txt"
    if not installed.exists() or installed.read_bytes() != REQUIREMENTS.read_bytes():
        print("正在安装 Rasa（约 2 GB）……", file=sys.stderr)
        _must([_python_3_10(), "-m", "venv", "--clear", str(venv)], "未能创建 Rasa 的 Python 环境")
        python = str(venv / "bin" / "python")
        uv = shutil.which("uv") or shutil.which("uv", path=Path(sys.executable).parent)
        install = [uv, "pip", "install", "--python", python] if uv else [python, "-m", "pip", "install"]
        _must([*install, "--quiet", "--no-deps", "--requirement", str(REQUIREMENTS)], "未能安装 Rasa")
        shutil.copyfile(REQUIREMENTS, installed)
    return str(venv / "bin" / "rasa")


def run_rasa(project: Path, *arguments: str) -> None:
    _must([rasa_program(), *arguments], f"rasa {arguments[0]} 没有通过", project)


def trained_model(project: Path) -> Path:
    """Trained again only when the project's YAML has changed."""
    sources = [REQUIREMENTS, project / "config.yml", project / "domain.yml", *sorted(project.glob("data/**/*.y*ml"))]
    model = TOOLS / "models" / f"{sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:16]}.tar.gz"
    if not model.exists():
        model.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=model.parent) as draft:
            run_rasa(project, "train", "core", "--out", draft)
            next(Path(draft).glob("*.tar.gz")).rename(model)
    return model


def _python_3_10() -> str:
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    own = TOOLS / "python" / "bin" / "python3.10"
    for candidate in (Path("python3.10"), own, *pyenv.glob("versions/3.10*/bin/python3.10")):
        # pyenv's shim is on the path even when it cannot run, and Debian packages venv separately.
        found = shutil.which(candidate)
        if found and not subprocess.run([found, "-c", "import ensurepip"], capture_output=True).returncode:
            return found
    if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        create = ["create", "--yes", "--quiet", "--prefix", str(own.parents[1]), "--override-channels"]
        _must([conda, *create, "--channel", "conda-forge", "python=3.10"], "未能安装 Python 3.10")
        return str(own)
    sys.exit("Rasa 需要 Python 3.10。请先安装（如 pyenv install 3.10，或 uv python install 3.10），再重新运行。")


def _must(command: list[str], failure: str, folder: Path | None = None) -> None:
    if subprocess.call(command, cwd=folder, env=rasa_variables(), stdout=sys.stderr):
        sys.exit(f"{failure}，原因见上方输出。")
