"""The server: LanguageTool's API with its real clients, our own API, and the guards."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import language_tool_python
import pytest
from commands import run
from proposers import checker_with, schoolteacher
from servers import serve_command, serving

from fairseq_gec.server import batching

WRONG, RIGHT = "🙂 Я бачу що він незнає.", "🙂 Я бачу, що він не знає."


@pytest.fixture
def client(scripted_server):
    with httpx.Client(base_url=scripted_server, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def matches(client, **form):
    return client.post("/v2/check", data={"language": "uk-UA", **form}).json()["matches"]


def test_language_tool_python(scripted_server):
    with language_tool_python.LanguageTool("uk-UA", remote_server=scripted_server) as tool:
        assert tool.correct(WRONG) == RIGHT
        tool.disable_spellchecking()
        assert [each.category for each in tool.check(WRONG)] == ["PUNCTUATION"]


def test_pylanguagetool(scripted_server, tmp_path):
    (file := tmp_path / "a.txt").write_text("Я незнаю, где он живёт.", encoding="utf-8")
    options = ["-a", f"{scripted_server}/v2/", "-r", "--rule-categories", file]
    out = run("pylanguagetool", *options, env={"HOME": str(tmp_path)}, check=False).stdout
    assert "Russian" in out and "не знаю" in out and "NEGATION_APART" in out


def test_annotated_text_keeps_its_markup(client):
    annotation = [
        {"text": "🙂 Я не"},
        {"markup": "<b>"},
        {"text": "бачу, де "},
        {"markup": "$x$", "interpretAs": "брумбзик"},
        {"text": " і що далі."},
        {"markup": "<p>", "interpretAs": "\n\n"},
        {"text": "це кінець."},
    ]
    units = "".join(a.get("text") or a["markup"] for a in annotation).encode("utf-16-le")
    found = [
        (
            units[2 * m["offset"] :][: 2 * m["length"]].decode("utf-16-le"),
            m["replacements"][0]["value"],
        )
        for m in matches(client, data=json.dumps({"annotation": annotation}))
    ]
    assert found == [("не<b>бачу", "не <b>бачу"), ("і", "і,"), ("це", "Це")]


def test_a_text_that_is_not_encoded(client):
    body = "text=Тут 5% & R&D, і я бачу що це так.&language=uk-UA".encode()
    [match] = client.post("/v2/check", content=body).json()["matches"]
    assert match["offset"] == 18


def test_rules_are_switched_off_and_on(client):
    def ids(**form):
        return [
            each["rule"]["id"] for each in matches(client, text="Я бачу що це брумбзик.", **form)
        ]

    assert ids(disabledRules="OTHER,COMMA_CLAUSE") == ["UNKNOWN_WORD_SPELLING_RULE"]
    assert ids(disabledCategories="TYPOS") == ["COMMA_CLAUSE"]
    assert ids(enabledRules="COMMA_CLAUSE", enabledOnly="true") == ["COMMA_CLAUSE"]


@pytest.mark.parametrize(
    ("path", "options", "status"),
    [
        ("/v2/check", {"data": {"text": "a"}}, 400),
        ("/v2/check", {"data": {"text": "a", "language": "en-US"}}, 400),
        ("/v2/check", {"data": {"language": "uk"}}, 400),
        *(
            ("/v2/check", {"data": {"language": "uk", "data": data}}, 400)
            for data in ("{", "1", "[]", '{"text": 1}', '{"annotation": [1]}', "[" * 99999)
        ),
        ("/v2/check", {"data": {"language": "uk", "text": "a" * 500_001}}, 413),
        ("/v2/other", {}, 404),
        ("/v1/check", {"content": b"{"}, 400),
        ("/v1/check", {"json": {"texts": "a"}}, 400),
        ("/v1/check", {"json": {"texts": ["a"], "language": "de"}}, 400),
        ("/v1/check", {"json": {"texts": ["a"], "ignore": ["comas"]}}, 400),
        ("/v1/check", {"json": {"texts": ["<b>" * 600], "syntax": "html"}}, 400),
        ("/v1/file?name=a.docx", {"content": b"no"}, 400),
        ("/v1/file?name=a.txt", {"content": "так".encode("cp1251")}, 400),
        ("/v1/marks", {"json": [1]}, 400),
        ("/v1/check", {"headers": {"Host": "other.example"}}, 403),
        ("/v2/check", {"headers": {"Origin": "https://other.example"}}, 403),
    ],
)
def test_refusals(client, path, options, status):
    response = client.post(path, **options)
    assert (response.status_code, response.text[:7]) == (status, "Error: ")
    assert "access-control-allow-origin" not in response.headers


def test_a_huge_body_is_refused_before_it_is_sent(client):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(
            b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n"
        )
        assert b" 413 " in connection.recv(100)


def test_our_own_api(client):
    [result] = client.post("/v1/correct", json={"texts": [WRONG]}).json()
    assert result["corrected"] == RIGHT and result["findings"][0]["start"] == 4
    body = json.dumps({"texts": ["Тут \ud800 брумбзик і кракозябра."], "dictionary": ["брумбзик"]})
    [result] = client.post(
        "/v1/check", content=body, headers={"Content-Type": "application/json"}
    ).json()
    assert [each["text"] for each in result["findings"]] == ["кракозябра"]
    file = client.post("/v1/file?name=a.md", content=f"\ufeff`незнає`\r\n\r\n{WRONG}".encode())
    assert file.content.decode() == f"\ufeff`незнає`\r\n\r\n{RIGHT}"
    sound = {"text": "Мы шли из школа.", "answers": [{"start": 10, "end": 15, "expected": "школы"}]}
    broken, assessed = client.post("/v1/assess", json={"exercises": [{}, sound]}).json()
    assert "text" in broken["fault"] and assessed["answers"][0]["verdict"] == "error"
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    assert schemas["Finding"]["properties"].keys() == result["findings"][0].keys()


def test_one_request_harms_no_other(monkeypatch, capfd):
    started, release = threading.Event(), threading.Event()

    def propose(words):
        if "таємниця" in words:
            raise RuntimeError(" ".join(words))
        if "довго" in words:
            started.set()
            release.wait(60)
        return schoolteacher(words)

    monkeypatch.setattr(batching, "_WAITING", 50_000)
    with serving(checker_with(propose)) as url, ThreadPoolExecutor(16) as pool:

        def post(text):
            return httpx.post(
                f"{url}/v1/correct", json={"texts": [text]}, trust_env=False, timeout=60
            )

        long = pool.submit(post, "Це триває довго. " * 1000)
        assert started.wait(60)
        assert post("Це ще одне речення. " * 3000).status_code == 503
        texts = [f"Я бачу що їх {n}." if n % 5 else "Це таємниця." for n in range(40)]
        for n, response in enumerate(pool.map(post, texts)):
            assert (
                response.json()[0]["corrected"] == f"Я бачу, що їх {n}."
                if n % 5
                else response.status_code == 500
            )
        assert not long.done()
        release.set()
        assert long.result().status_code == 200
    assert "Це таємниця" not in capfd.readouterr().err


def test_the_command_with_a_key_and_an_origin():
    options = "--allow-origin", "app://obsidian.md", "--allow-host", "gec.example"
    with serve_command(*options, env={"FAIRSEQ_GEC_KEY": "k"}) as (url, printed):
        client = httpx.Client(base_url=url, trust_env=False, timeout=60)
        form = {"language": "auto", "text": "Я незнаю."}
        assert client.get("/v2/check", params=form).status_code == 403
        assert client.post("/v1/check", json={"texts": []}).status_code == 401
        assert (
            client.post(
                "/v1/check", json={"texts": []}, headers={"Authorization": "Bearer k"}
            ).json()
            == []
        )
        headers = {"Origin": "app://obsidian.md", "Host": "gec.example"}
        response = client.get("/v2/check", params=form | {"apiKey": "k"}, headers=headers)
        assert response.headers["access-control-allow-origin"] == "app://obsidian.md"
        assert response.json()["matches"][0]["replacements"] == [{"value": "не знаю"}]
        assert client.get("/health").json()["languages"] == ["uk", "ru"]
    assert not printed


def test_another_address_needs_a_key(cli, monkeypatch, client):
    monkeypatch.delenv("FAIRSEQ_GEC_KEY", raising=False)
    assert "--public" in cli("serve", "--host", "0.0.0.0").refusal()
    assert "Cannot listen" in cli("serve", "--port", client.base_url.port).refusal()
