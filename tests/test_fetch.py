"""Against a loopback server, with small archives in the layout of the real repositories."""

import hashlib
import http.server
import io
import re
import tarfile
import threading
from dataclasses import replace

import premsel
import pytest
from conftest import refusal, run
from premsel import fetching

A, B, T, TRUE = (
    f"fof({name}, axiom,  {body} )."
    for name, body in [("d1", "p"), ("d2", "(p => q)"), ("t1", "q"), ("dt", "$true")]
)
ARCHIVES = {
    "mptp2078": {
        "etc/00allformulas": "\n".join([T, TRUE, B, A]),
        "etc/atpproved": "t1:d2 d1\n",
        "FormulasInMMLOrder": "d1\ndt\nd2\nt1\n",
        "bushy/art__t1.p": "\n".join(["% header", T.replace("axiom", "conjecture"), A, TRUE, B]),
        "COPYING": "the licence",
        "../../escape": "x",
    },
    "mizar40": {
        "mizar40/seq": "d1\nunused\nd2\nother\nt1\n",
        "nndata/t1": f"C {T}\n+ {A}\n+ {B}\n- fof(other, axiom, r).\n",
    },
}


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"repository-master/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name, _, fault = self.path[1:].partition("/")
        content = archive(ARCHIVES[name] if fault != "empty" else {})
        self.send_response(404 if fault == "missing" else 200)
        if fault != "unannounced":
            self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content[:-5] if fault in ("cut", "unannounced") else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "facts"), [("mptp2078", ("d1", "d2", "t1")), ("mizar40", ("d1", "d2", "other", "t1"))]
)
def test_a_corpus_is_derived_into_the_cache_once(server, name, facts, tmp_path):
    done = run("data", "fetch", name, "--url", f"{server}/{name}")
    corpus = premsel.Corpus.load(done.stdout.strip())
    assert "CC BY-SA" in done.stderr and done.stdout.startswith(str(tmp_path / "cache"))
    assert (corpus.names, corpus.proofs()) == (facts, [("t1", ["d1", "d2"])])
    assert run("data", "fetch", name, "--url", f"{server}/{name}/missing").stdout == done.stdout
    assert not list(tmp_path.rglob("escape"))


@pytest.mark.parametrize("fault", ["cut", "unannounced", "missing", "empty"])
def test_a_failed_download_leaves_nothing(server, fault, tmp_path):
    assert "cannot fetch" in refusal("data", "fetch", "mptp2078", "--url", f"{server}/mptp2078/{fault}")
    assert not list((tmp_path / "cache" / "premsel" / "corpora").iterdir())


def test_the_default_download_is_a_pinned_commit_and_must_have_its_hash(server, monkeypatch, tmp_path):
    source = fetching.SOURCES["mizar40"]
    assert all(re.search(r"/[0-9a-f]{40}\.tar\.gz$", entry.url) for entry in fetching.SOURCES.values())
    monkeypatch.setattr(fetching.Source, "url", f"{server}/mizar40")
    with pytest.raises(premsel.InputError, match=f"commit {source.commit} has {source.sha256}"):
        premsel.fetch("mizar40", tmp_path / "corpus")
    assert not (tmp_path / "corpus").exists()
    lines = (
        f"{hashlib.sha256(text.encode()).hexdigest()}  {path}\n" for path, text in ARCHIVES["mizar40"].items()
    )
    monkeypatch.setitem(
        fetching.SOURCES,
        "mizar40",
        replace(source, sha256=hashlib.sha256("".join(lines).encode()).hexdigest()),
    )
    assert source.commit in (premsel.fetch("mizar40", tmp_path / "corpus") / "NOTICE").read_text()


def test_a_mirror_with_other_content_is_reported(server):
    assert "is not the pinned one" in run("data", "fetch", "mizar40", "--url", f"{server}/mizar40").stderr
