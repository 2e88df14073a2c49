"""A throwaway Postgres or Kafka on loopback, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Literal, Self

import psycopg

_SCRIPT = Path(__file__).parent.parent / "deploy" / "local" / "stack.sh"


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


class LocalServer:
    def __init__(self, name: Literal["postgres", "kafka"], standby_of: "LocalServer | None" = None) -> None:
        self._name = name
        self._folder = ""
        self.port = free_port()
        self._ports = {"POSTGRES_PORT": self.port, "KAFKA_PORT": self.port, "KAFKA_CONTROLLER_PORT": free_port()}
        self._ports |= {"PRIMARY_PORT": standby_of.port} if standby_of else {}
        self.kafka_properties = ""
        self.address = f"127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        self._folder = tempfile.mkdtemp(prefix=f"newsloom-{self._name}-")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def missing(self) -> str:
        """What would have to be installed first, if anything."""
        return subprocess.run([_SCRIPT, "check", self._name], capture_output=True, text=True).stderr

    def start(self) -> None:
        self._run("start")

    def stop(self) -> None:
        self._run("stop")

    def new_database(self, name: str) -> str:
        self.execute(f"CREATE DATABASE {name}")
        return f"postgresql://newsloom@{self.address}/{name}"

    def execute(self, *statements: str) -> None:
        with psycopg.connect(f"postgresql://newsloom@{self.address}/postgres", autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def _run(self, action: str) -> None:
        settings = {name: str(port) for name, port in self._ports.items()} | {
            "STACK_DIR": self._folder,
            "KAFKA_PROPERTIES": self.kafka_properties,
        }
        subprocess.run([_SCRIPT, action, self._name], env=os.environ | settings, check=True, stdout=subprocess.DEVNULL)
