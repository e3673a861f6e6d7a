"""Where a network runs, and whether what it needs is installed."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Literal

from geology.errors import InputError

_INSTALL = "请先在项目目录运行：pip install '.[train]'"


def choose_device(asked: str) -> Literal["cpu", "cuda"]:
    """`cpu` or `cuda`, from one of those or `auto`."""
    if asked == "cpu":
        return "cpu"
    obstacle = _obstacle_to_cuda()
    if obstacle and asked == "cuda":
        raise InputError(f"无法使用 --device cuda：{obstacle}。也可以改用 --device cpu。")
    return "cpu" if obstacle else "cuda"


def _obstacle_to_cuda() -> str | None:
    # The driver first: importing torch takes longer than tagging most catalogues.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "这台机器上没有找到 NVIDIA 显卡驱动"
    if not find_spec("torch"):
        return f"没有安装 torch，{_INSTALL}"
    import torch

    return None if torch.cuda.is_available() else "torch 找不到可用的显卡，请检查它是否为 CUDA 版本"


@contextmanager
def needing_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f"这项操作需要 {error.name}。{_INSTALL}") from error
