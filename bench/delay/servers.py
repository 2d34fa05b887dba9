"""The two servers, each run as a process of its own and watched from outside."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import aiohttp
import psutil

from agent.models.library import Library
from agent.settings import Settings
from tests.support.caller import bearer

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PIPECAT_HOME = ROOT / ".venv-pipecat"
VOICE = "en_US-ljspeech-medium"

_OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1"}
_PROGRAM = Path(sysconfig.get_path("scripts")) / "oboete"
_LAUNCH_DEADLINE = 120


@dataclass
class Server:
    url: str
    process: psutil.Process
    headers: dict[str, str]  # what signs a caller in
    launch_seconds: float = 0
    peak_bytes: int = 0

    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    async def watch_memory(self) -> None:
        while True:
            self.peak_bytes = max(self.peak_bytes, self.process.memory_info().rss)
            await asyncio.sleep(0.1)


Launch = AbstractAsyncContextManager[Server]


def source_in(checkout: Path | None) -> dict[str, str]:
    root = (checkout or ROOT).resolve()
    return {"PYTHONPATH": os.pathsep.join([str(root), str(root / "memory")])}


def add_user(db: Path, checkout: Path) -> str:
    command = [str(_PROGRAM), "user", "add", "caller", "--db", str(db), "--json"]
    printed = subprocess.check_output(command, env=os.environ | source_in(checkout))
    user = json.loads(printed)
    return str(user.get("token") or user["link"].rpartition("=")[2])


def oboete(db: Path, token: str, environment: dict[str, str], *options: str) -> Launch:
    port = _free_port()
    command = [str(_PROGRAM), "serve", "--no-browser", "--ice-address", "127.0.0.1"]
    command += ["--port", str(port), "--db", str(db), *options]
    models = {"OBOETE_MODELS_DIR": str(Settings().models_dir)}
    return _launch(command, port, environment | models, bearer(token))


def pipecat(environment: dict[str, str], whisper: str) -> Launch:
    library = Library(Settings().models_dir)
    models = library.path(f"whisper-{whisper}"), library.path(VOICE) / f"{VOICE}.onnx"
    port = _free_port()
    command = [_pipecat_python(), "-P", HERE / "pipecat_bot.py", port, *models]
    return _launch([str(part) for part in command], port, environment | _OFFLINE, headers={})


def _pipecat_python() -> Path:
    python = PIPECAT_HOME / "bin/python"
    if not any(PIPECAT_HOME.glob("lib/*/site-packages/pipecat")):
        print(f"Installing Pipecat into {PIPECAT_HOME.name}", file=sys.stderr)
        venv.create(PIPECAT_HOME, clear=True, with_pip=True)
        pins = HERE / "pipecat-requirements.txt"
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", pins], check=True)
    return python


@asynccontextmanager
async def _launch(
    command: Sequence[str], port: int, environment: dict[str, str], headers: dict[str, str]
) -> AsyncIterator[Server]:
    # The user's own settings and keys must not steer a measurement.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("OBOETE_", "GEMINI_"))}
    with TemporaryFile() as log:
        started = time.monotonic()
        process = await asyncio.create_subprocess_exec(
            *command, env=inherited | environment, stdout=log, stderr=log
        )
        server = Server(f"http://127.0.0.1:{port}", psutil.Process(process.pid), headers)
        watching = asyncio.create_task(server.watch_memory())
        try:
            async with asyncio.timeout(_LAUNCH_DEADLINE):
                while not await _is_ready(server.url):
                    if process.returncode is not None:
                        raise RuntimeError(f"{command[0]} ended before it was ready")
                    await asyncio.sleep(0.05)
            server.launch_seconds = time.monotonic() - started
            yield server
        except Exception as error:
            log.seek(0)
            error.add_note(
                f"The server's last output:\n{log.read()[-3000:].decode(errors='replace')}"
            )
            raise
        finally:
            watching.cancel()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _is_ready(url: str) -> bool:
    with suppress(aiohttp.ClientConnectionError):
        async with aiohttp.request("GET", f"{url}/healthz") as response:
            return response.ok
    return False


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
