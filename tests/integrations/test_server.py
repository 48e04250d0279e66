import socket
import subprocess
import sys
import time

import pytest

pytest.importorskip("fastapi")
httpx = pytest.importorskip("httpx")


@pytest.fixture(scope="module")
def client(toy_model):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "phraseme", "serve", f"--model={toy_model}", f"--port={port}"]
    with (
        subprocess.Popen(command) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as client,
    ):
        try:
            for _ in range(300):
                try:
                    client.get("/health").raise_for_status()
                    break
                except httpx.ConnectError:
                    time.sleep(0.1)
            yield client
        finally:
            server.terminate()


@pytest.mark.parametrize("times", [1, 100])
def test_tagging(client, times):
    reply = client.post("/tag", json={"text": "We gave the job up. " * times, "lang": "English"})
    [mwe] = reply.json()["sentences"][0]["mwes"]
    assert (mwe["lemma"], mwe["spans"]) == ("give up", [[3, 7], [16, 18]])
    assert len(reply.json()["sentences"]) == times


def test_models_and_openapi(client):
    assert [model["lang"] for model in client.get("/models").json()] == ["en"]
    assert "MweOut" in client.get("/openapi.json").json()["components"]["schemas"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "JSON"),
        (b"{}", 422, "text"),
        (b'{"text": "\\ud800"}', 422, "text"),
        (b'{"text": "a", "min_score": 2}', 422, "min_score"),
        (b'{"text": "a", "model": "folder"}', 422, "model"),
        (b'{"text": "a", "lang": "../folder"}', 422, "unknown language"),
        (b'{"text": "a", "lang": "de"}', 404, "no model for de"),
    ],
)
def test_a_bad_request_names_its_cause(client, body, status, cause):
    reply = client.post("/tag", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status and cause in reply.json()["detail"]


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(client):
    parts = [b'{"text": "', b"a " * 510_000, b'"}']
    for content in (b"".join(parts), iter(parts)):
        reply = client.post("/tag", content=content, headers={"Content-Type": "application/json"})
        assert reply.status_code == 413


def test_a_local_service_answers_only_to_local_names(client):
    assert client.get("/health", headers={"Host": "elsewhere.example"}).status_code == 400


def test_the_page(client, browser):
    page = browser.new_page()
    page.goto(str(client.base_url))
    page.fill("textarea", "We gave the job up. <img src=x>")
    page.click("button")
    assert page.locator("li bdi").first.text_content() == "give up"
    assert page.locator("img").count() == 0
