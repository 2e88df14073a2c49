"""The deployment files: checked statically, and their commands run as written, outside any container."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import kubernetes_validate
import pytest
import yaml

from benchmarks.serving import serving
from newsloom import Newsloom
from streams.settings import Settings
from tests.running import running
from tests.support import ROOT, SAMPLE, run, wait_for

DEPLOY = ROOT / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
MANIFESTS = {path.stem: yaml.safe_load(path.read_text()) for path in (DEPLOY / "kubernetes").glob("*.yaml")}


def container(name):
    return MANIFESTS[name]["spec"]["template"]["spec"]["containers"][0]


@pytest.fixture(autouse=True)
def _in_a_pod(monkeypatch):
    """The variables that Kubernetes gives each pod for each Service, unless its manifest declines them."""
    service = MANIFESTS["web-service"]
    for name, port in ((service["metadata"]["name"].upper(), service["spec"]["ports"][0]["port"]), ("KAFKA", 9092)):
        address, link = f"tcp://127.0.0.1:{port}", f"PORT_{port}_TCP"
        given = {"SERVICE_HOST": "127.0.0.1", "SERVICE_PORT": port, "SERVICE_PORT_HTTP": port, "PORT": address}
        given |= {link: address, f"{link}_PROTO": "tcp", f"{link}_PORT": port, f"{link}_ADDR": "127.0.0.1"}
        for variable, value in given.items():
            monkeypatch.setenv(f"{name}_{variable}", str(value))


def test_a_services_address_is_not_taken_for_the_port():
    assert Settings.load().port == container("web")["ports"][0]["containerPort"]


@pytest.mark.parametrize("profile", ["", "small"])
def test_each_profile_builds_the_image_once(profile):
    assert sum("build" in service for service in SERVICES.values() if profile in service["profiles"]) == 1


def test_postgres_has_shared_memory_for_parallel_searches():
    assert SERVICES["postgres"]["shm_size"] == "1gb"


@pytest.mark.parametrize("name", MANIFESTS)
def test_manifests_fit_the_kubernetes_schema(name):
    kubernetes_validate.validate(MANIFESTS[name], "1.32", strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(MANIFESTS[name] | {"spek": {}}, "1.32", strict=True)


def test_images_copy_what_exists_and_do_not_run_as_root():
    base, *targets = (DEPLOY / "Dockerfile").read_text().split("\nFROM base AS ")
    copied = {source for line in re.findall(r"^COPY (.*) \S+$", base, re.M) for source in line.split()}
    assert all((ROOT / source).exists() for source in copied)
    assert copied == set(re.findall(r"^!(.*)$", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.M))
    assert [(target.split()[0], re.findall(r"^USER (.*)", target, re.M)) for target in targets] == [
        ("cuda", ["10001"]),
        ("cpu", ["10001"]),
    ]


def test_every_variable_is_a_setting():
    given = {*SERVICES["web"]["environment"], *SERVICES["desk"]["environment"], *MANIFESTS["settings"]["data"]}
    given -= {"OMP_NUM_THREADS"}
    assert given <= {f"NEWSLOOM_{name.upper()}" for name in Settings.__dataclass_fields__}


def test_the_commands_and_probes_work_as_written(deployment, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for arguments in (SERVICES["migrate"]["command"], container("migrate")["args"]):
        assert run(*arguments, env=deployment.environment()).returncode == 0
    assert "finds no GPU" in run(*container("gpu-placers")["args"], env=deployment.environment()).stderr

    workers = [
        deployment.start(*arguments[1:]) for arguments in (SERVICES["worker"]["command"], container("workers")["args"])
    ]
    assert SERVICES["worker"]["command"][0] == container("workers")["args"][0] == "worker"
    deployment.loom.publish(SAMPLE)
    deployment.settle(SAMPLE)
    wait_for(lambda: all(worker.logged("starting") for worker in workers))
    _, _, *check = SERVICES["worker"]["healthcheck"]["test"]
    subprocess.run([sys.executable, *(part.replace("9464", str(workers[0].port)) for part in check)], check=True)
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert workers[1].get(container("workers")[probe]["httpGet"]["path"])[0] == 200


@pytest.mark.slow
def test_the_three_schedules_run_the_nightly_job_as_written(postgres_db, tmp_path):
    environment = os.environ | {
        "NEWSLOOM_DB": postgres_db,
        "PATH": f"{tmp_path}:{Path(sys.executable).parent}:/usr/bin:/bin",
    }
    with Newsloom(postgres_db) as loom:
        loom.ingest(SAMPLE)
        job = MANIFESTS["nightly"]["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0]
        unit = (DEPLOY / "systemd/newsloom-recluster.service").read_text()
        assert re.search(r"^ExecStart=\S*/newsloom (.*)$", unit, re.M)[1].split() == job["args"]
        assert run(*job["args"], env=environment).returncode == 0
        # A `sleep` that notes how long it was asked to wait, returns at once, and fails the second time.
        (tmp_path / "sleep").write_text("#!/bin/sh\n[ ! -e woken ] && echo $(($(date +%s) + $1)) > woken\n")
        (tmp_path / "sleep").chmod(0o755)
        nightly = SERVICES["nightly"]
        subprocess.run([*nightly["entrypoint"], nightly["command"][0].replace("$$", "$")], env=environment, check=True)
        assert int((tmp_path / "woken").read_text()) % 86_400 // 60 == 3 * 60
        assert [each.state for each in loom.status().runs] == ["done", "done"]


def test_the_web_command_and_its_probes_work_as_written(postgres_db):
    assert SERVICES["web"]["command"] == container("web")["args"] == ["serve"]
    with serving(postgres_db) as url:
        _, _, *check = SERVICES["web"]["healthcheck"]["test"]
        subprocess.run([sys.executable, *(part.replace("http://127.0.0.1:8000", url) for part in check)], check=True)
        assert httpx.get(url + container("web")["readinessProbe"]["httpGet"]["path"]).status_code == 200


def test_the_small_profile_is_one_service_that_keeps_its_database_in_its_volume(monkeypatch):
    (desk,) = [service for service in SERVICES.values() if "small" in service["profiles"]]
    assert all("" in service["profiles"] for service in SERVICES.values() if service is not desk)
    assert desk["command"] == ["run"]
    for name, value in desk["environment"].items():
        monkeypatch.setenv(name, re.sub(r"\$\{\w+:[-?](.*)\}", r"\1", value))
    volume = Path(desk["volumes"][0].removeprefix("desk:/home/newsloom/"))
    volume.mkdir()
    with running(host="127.0.0.1") as started:
        _, _, *check = desk["healthcheck"]["test"]
        check = [part.replace("http://127.0.0.1:8000", started.url) for part in check]
        subprocess.run([sys.executable, *check], check=True)
    assert (volume / "newsloom.db").exists()
