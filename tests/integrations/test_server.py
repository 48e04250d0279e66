import asyncio
import csv
import socket
import subprocess
import sys
import time

import pytest

import phraseme

pytest.importorskip("fastapi")
httpx = pytest.importorskip("httpx")


@pytest.fixture(scope="module")
def client(toy_model, tmp_path_factory):
    lexicon = tmp_path_factory.mktemp("service") / "mine.csv"
    lexicon.write_text("expression,meaning\nspill the tea,to <b>gossip\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "phraseme", "serve", f"--model={toy_model}", f"--port={port}"]
    with (
        subprocess.Popen([*command, "--without=VID", f"--lexicon={lexicon}"]) as server,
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


def test_requests_that_share_a_batch_get_their_own_sentences(toy_model):
    from phraseme.integrations.server import SharedBatches

    tagger, batches = phraseme.load(toy_model), SharedBatches()
    texts = ["We gave the job up. He left.", "", "He overdid the job."]
    queries = [(own, text) for text in texts for own in (tagger, tagger.using(without="VPC"))]

    async def replies():
        cancelled, *others = (
            asyncio.create_task(batches.tag(own, list(own.split(text)))) for own, text in queries
        )
        await asyncio.sleep(0)
        cancelled.cancel()
        return await asyncio.gather(*others)

    assert asyncio.run(replies()) == [own.tag(text) for own, text in queries[1:]]


def test_kinds_are_chosen_at_start_or_by_a_request(client):
    def categories(**options):
        text = "We gave the job up. He overdid the job."
        sentences = client.post("/tag", json={"text": text, **options}).json()["sentences"]
        return [mwe["category"] for sentence in sentences for mwe in sentence["mwes"]]

    assert categories() == ["VPC.full"]
    assert categories(without=["VPC"]) == ["VID"]
    assert categories(only="LVC,names") == []


def test_the_view_says_if_the_text_is_in_another_language(client):
    german = (
        "Wir haben gestern sehr lange darüber gesprochen, weil niemand wusste, wie es weitergeht."
    )
    english = "We talked about it for a very long time yesterday, since nobody knew what came next."
    for text in (german, english):
        view = client.post("/view", json={"text": text * 2}).text
        assert ("does not seem to be in English" in view) == (text == german)


def test_models_and_openapi(client):
    assert [model["lang"] for model in client.get("/models").json()] == ["en"]
    assert "MweOut" in client.get("/openapi.json").json()["components"]["schemas"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "JSON"),
        (b"{}", 422, "text"),
        (b'{"text": "\\ud800"}', 422, "text"),
        (b'{"text": "a\\u0000b"}', 422, "NUL character at offset 1"),
        (b'{"text": "a", "only": "verbs"}', 422, "unknown kind"),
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


def test_a_document_is_the_body_and_never_a_file_of_the_servers(client):
    def post(name, content, kind="application/octet-stream"):
        headers = {"Content-Type": kind}
        return client.post("/text", params={"name": name}, content=content, headers=headers)

    assert post("a.html", b"<h1>One</h1><script>no</script><p>Two").json()["text"] == "One\n\nTwo"
    assert post(__file__, b"").json() == {"text": "", "warnings": []}
    assert post("a.html", b"<!--" + b" " * 1_100_000 + b"-->Long").json()["text"] == "Long"
    assert post("a.srt", "é".encode("cp1252")).json()["detail"].endswith("; save it as UTF-8")
    assert post("a.txt", b" " * 10_000_001).status_code == 413
    assert post("a.txt", b"a", "text/plain").status_code == 415


def test_a_local_service_answers_only_to_local_names(client):
    assert client.get("/health", headers={"Host": "elsewhere.example"}).status_code == 400


@pytest.fixture
def page(client, browser):
    page = browser.new_page()
    page.goto(str(client.base_url))
    yield page
    page.close()


def submit(page, text):
    """What the page says once it has its answer."""
    page.fill("textarea", text)
    page.click("text=Find expressions")
    page.wait_for_selector("[aria-busy=false]", state="attached")
    return page.inner_text("#status")


def test_the_page_shows_text_as_text_and_keeps_it_over_a_reload(page):
    assert submit(page, text := "We gave the job up. <img src=x>").startswith("1 expression found")
    assert page.locator("li bdi").first.text_content() == "give up"
    assert page.locator("img").count() == 0
    page.reload()
    assert page.input_value("textarea") == text


def test_the_page_says_why_it_shows_nothing(page):
    assert "some text first" in submit(page, " \n")
    assert "No expressions found" in submit(page, "Hello")
    page.evaluate("document.forms[0].dataset.limit = 50")
    assert "too long" in submit(page, "Hello " * 10)


def test_a_late_answer_does_not_replace_a_newer_one(page):
    held = []
    page.route("**/view", lambda route: held.append(route), times=1)
    page.fill("textarea", "She turned the job down.")
    with page.expect_request("**/view"):
        page.click("text=Find expressions")
    assert page.inner_text("#status") == "Finding expressions…"
    submit(page, "We gave the job up.")
    held[0].fulfill(body="late")
    page.evaluate("fetch('health')")
    assert page.locator("#result p").all_text_contents() == ["We gave the job up."]


def test_another_language_gets_its_own_answer(page):
    submit(page, "We gave the job up.")
    page.evaluate("document.forms[0].lang.add(new Option('German', 'de'))")
    page.select_option("select", "de")
    page.wait_for_selector("text=no model for de")
    assert page.locator("mark").count() == 0


def test_a_teacher_points_hides_and_downloads(page):
    submit(page, '=We gave the "job" up.\n\nShe made a decision. They gave the car up.')
    page.locator("mark").first.hover()
    assert page.inner_text("#tip bdi") == "give up"
    page.get_by_label("light verb construction").uncheck()
    page.locator("mark", has_text="decision").hover()
    assert page.locator("li:visible bdi").all_text_contents() == ["give up"] * 2
    with page.expect_download() as download:
        page.click("#download")
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert lines[:3] == ["#separator:Comma", "#html:false", "#tags column:4"]
    assert list(csv.reader(lines[3:])) == [
        ["#expression", "meaning", "example", "kind"],
        ["give up", "", '\'=We gave the "job" up.', "phrasal-verb"],
    ]


def test_a_meaning_reaches_the_json_and_the_pointer(client, page):
    text = "Then she spilled the tea."
    [mwe] = client.post("/tag", json={"text": text}).json()["sentences"][0]["mwes"]
    assert (mwe["meaning"], mwe["listed"]) == ("to <b>gossip", True)
    submit(page, text)
    page.locator("mark").first.hover()
    assert page.inner_text("#tip q") == "to <b>gossip"


def test_a_document_is_dropped_or_opened(page):
    subtitles = "1\n00:00:01,000 --> 00:00:02,000\nWe <i>gave</i> the\njob up.\n"
    carry = "s => { const t = new DataTransfer(); t.items.add(new File([s], 'a.srt')); return t }"
    page.dispatch_event(
        "textarea", "drop", {"dataTransfer": page.evaluate_handle(carry, subtitles)}
    )
    assert page.locator("li bdi").text_content() == "give up"
    assert page.input_value("textarea") == "We gave the job up."
    page.set_input_files("#file", {"name": "<b>.odt", "mimeType": "", "buffer": b"PK"})
    page.wait_for_selector("#status:has-text('<b>.odt: phraseme does not read')")
    assert page.input_value("textarea") == "We gave the job up."
