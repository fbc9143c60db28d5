"""What a host relies on: the health check, the log, the data folder and the files in deploy/."""

import json
import logging
import random
import re
import shlex
import subprocess
from base64 import urlsafe_b64encode

import httpx
import pytest
from starlette.testclient import TestClient

from craftwright.app.server.host_log import logging_for_host
from craftwright.web import health
from craftwright.web.request_log import RequestLog
from tests.support import CRAFTWRIGHT, ENVIRONMENT, ROOT, refused
from tests.web.serving import client_for

HOME = "https://table.example"


def options_of_the_unit():
    (line,) = re.findall(r"^ExecStart=\S+ (.+)", (ROOT / "deploy/craftwright.service").read_text(), re.M)
    return shlex.split(line.replace("${PUBLIC_URL}", HOME).replace("$OPTIONS", ""))


def options_of_the_container():
    (line,) = re.findall(r"^ENTRYPOINT (.+)", (ROOT / "Containerfile").read_text(), re.M)
    return [*json.loads(line)[1:], "--public-url", HOME]


@pytest.mark.parametrize("options", [options_of_the_unit, options_of_the_container])
def test_a_service_keeps_to_its_data_folder_and_logs_no_token(options, tmp_path):
    data, elsewhere = tmp_path / "data", tmp_path / "elsewhere"
    command = [*CRAFTWRIGHT, *options(), "--data", str(data), "--listen", "127.0.0.1", "--port", "0"]
    environment = ENVIRONMENT | {"XDG_DATA_HOME": str(elsewhere)}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, env=environment, **output) as server:
        try:
            log = server.stdout.readline()
            (address,) = re.findall(r"127\.0\.0\.1:\d+", log)
            host = re.findall(rf"{HOME}/join/(\S+)", (data / "links.txt").read_text(encoding="utf-8"))[0]
            with httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=30) as client:
                assert client.get("/health").json() == {"status": "ok", "discord": "off"}
                assert client.get(f"/join/{host}").status_code == 303
                new, signed = {"name": "Ash", "rules": "hourly"}, {"authorization": f"Bearer {host}"}
                made = client.post("/api/campaigns", json=new, headers=signed).json()
                gm, prefix = made["token"], made["prefix"]
                mira = {"name": "Mira", "edu": 1, "dex": 1}
                added = client.post(f"{prefix}/api/commands/add-character", json=mira, headers=signed)
                assert added.status_code == 200, added.text
                assert client.get(f"/join/{gm}x").status_code == 401
        finally:
            server.terminate()
        log += server.stdout.read()
    assert server.returncode == 0
    assert all(re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d INFO ", line) for line in log.splitlines()), log
    assert all(text in log for text in ("POST /api/campaigns", "no valid link", "is stopping")), log
    assert f"{prefix.removeprefix('/c/')}: POST /api/commands/" in log
    assert (host in log, gm in log) == (False, False)
    assert (data / "links.txt").stat().st_mode & 0o077 == 0
    assert list((data / "campaigns").glob("*.craft"))
    assert not elsewhere.exists()


def test_the_health_check_fails_while_nothing_can_be_saved(hourly, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "RECHECK_SECONDS", 0)
    pages, _ = client_for(hourly, tmp_path / "links.json")
    client = TestClient(health.HealthCheck(pages.app, tmp_path / "data"), base_url="http://127.0.0.1")
    assert client.get("/health").status_code == 503
    (tmp_path / "data").mkdir()
    assert [client.get(path).status_code for path in ("/health", "/")] == [200, 401]
    assert list((tmp_path / "data").iterdir()) == []


def test_a_token_in_any_librarys_error_is_hidden(capsys):
    dice = random.Random(1)
    tokens = [urlsafe_b64encode(dice.randbytes(24)).decode() for _ in range(300)]
    with logging_for_host():
        for token in tokens:
            error = ValueError(f"/join/{token}\n2030-01-01 forged")
            logging.getLogger("library").error("ClientConnectorCertificateError", exc_info=error)
    log = capsys.readouterr().err
    assert [token for token in tokens if token in log] == []
    assert log.count("ClientConnectorCertificateError") == log.count("\n    2030-01-01 forged") == 300


def test_a_flood_of_refused_requests_is_one_line(hourly, tmp_path, capsys):
    pages, _ = client_for(hourly, tmp_path / "links.json")
    client = TestClient(RequestLog(pages.app), base_url="http://127.0.0.1")
    with logging_for_host(with_activity=True):
        assert {client.get(f"/join/wrong{n}").status_code for n in range(20)} == {401}
    (line,) = capsys.readouterr().err.splitlines()
    assert "no valid link" in line


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--listen 127.0.0.1", "--public-url"),
        (f"--public-url {HOME} --listen 127.0.0.1:80", "no port"),
        ("--demo --data somewhere", "keeps nothing"),
        ("--data ''", "Give a folder"),
    ],
)
def test_options_that_cannot_work_are_refused(options, remedy):
    assert remedy in " ".join(refused(f"serve {options}").split())
