"""What Rasa adds to a turn: the regression table over HTTP on the sample, with and without it, turn about."""

import os
import secrets
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import httpx

from diwen.regression import read_table
from scripts.neo4j.server import free_port
from scripts.rasa.environment import ROOT
from scripts.rasa.stack import DIWEN, Stack, started

ROUNDS = 3


def milliseconds(url: str, token: str) -> list[float]:
    times, context = [], None
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False) as client:
        for case in read_table(ROOT / "tests/templates/cases.txt"):
            body = {"question": case.question, "context": context if case.follows else None}
            start = time.perf_counter()
            context = client.post("/api/v1/ask", json=body).raise_for_status().json()["context"]
            times.append((time.perf_counter() - start) * 1000)
    return times


def main() -> None:
    for name in ("NEO4J_URI", "RASA_URL"):
        os.environ.pop(name, None)
    token = os.environ["DIWEN_STAFF_TOKEN"] = secrets.token_hex()
    stack, port = Stack(), free_port()
    urls = {"in process": f"http://127.0.0.1:{port}", "through Rasa": stack.url}
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as data:
        catalogue = str(ROOT / "diwen/sample/catalogue.csv")
        subprocess.run([DIWEN, "build", catalogue, "--data", data], check=True, capture_output=True)
        alone = [DIWEN, "serve", "--data", data, "--port", str(port)]
        with started(alone, dict(os.environ), urls["in process"]), stack.diwen(Path(data)), stack.rasa():
            for url in urls.values():
                milliseconds(url, token)
            for _ in range(ROUNDS):
                for name, url in urls.items():
                    times[name] += milliseconds(url, token)
    times["added"] = [b - a for a, b in zip(times["in process"], times["through Rasa"], strict=True)]
    for name, taken in times.items():
        median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"{name:12} median {median:5.1f} ms, p95 {p95:5.1f} ms, {len(taken)} turns")


if __name__ == "__main__":
    main()
