"""Uses an installed `aggregator` command as a reader would: subscribe, poll, group and read."""

import json
import re
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

FERRY = (
    "The Marlow Sound ferry ran aground near Pellam harbour on Monday, and its 212 passengers were rescued."
)
PAPERS = {
    "courier": [
        ("Marlow Sound ferry runs aground near Pellam harbour", FERRY),
        ("Orchard growers expect a record quince harvest", "A mild spring has filled the valley's trees."),
    ],
    "gazette": [
        ("Passengers rescued as Marlow Sound ferry runs aground at Pellam", f"Lifeboats were out. {FERRY}"),
        ("Library extends its opening hours", "Readers can borrow books until nine from April."),
    ],
}
PUBLISHED = "2026-03-02T12:00:00Z"


def write_inputs(folder: Path) -> None:
    lines = []
    for paper, articles in PAPERS.items():
        entries = ""
        for number, (title, summary) in enumerate(articles):
            url = f"https://{paper}.example.org/articles/{number}"
            entries += (
                f'<entry><id>{url}</id><link href="{url}"/><title>{title}</title>'
                f"<updated>{PUBLISHED}</updated><summary>{summary}</summary></entry>"
            )
            item = {"id": url, "source": paper, "published": PUBLISHED, "title": title, "summary": summary}
            lines.append(json.dumps(item | {"url": url}))
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{paper}</title>{entries}</feed>'
        (folder / f"{paper}.xml").write_text(feed)
    (folder / "items.jsonl").write_text("\n".join(lines))
    (folder / "config.toml").write_text('data_dir = "data"\n[pages]\nfetch = "never"\n')


def check_commands(command: list[str], site: str, folder: Path) -> None:
    def run(*arguments: str) -> list[str]:
        done = subprocess.run([*command, *arguments], stdout=subprocess.PIPE, text=True, check=True)
        return done.stdout.splitlines()

    run("feeds", "add", f"{site}/courier.xml")
    (folder / "list.opml").write_text(f'<opml><body><outline xmlUrl="{site}/gazette.xml"/></body></opml>')
    run("feeds", "import", str(folder / "list.opml"))
    run("poll", "--all")
    assert [json.loads(line)["error"] for line in run("feeds", "list", "--json")] == [None, None]
    assert "gazette.xml" in "".join(run("feeds", "export"))
    assert len(run("items", "--json")) == 4
    assert sorted(len(json.loads(line)["items"]) for line in run("stories", "--json")) == [1, 1, 2]
    assert len({json.loads(line)["story"] for line in run("group", str(folder / "items.jsonl"))}) == 3
    assert len(run("group", "--method", "published", str(folder / "items.jsonl"))) == 4
    assert run("--help")


def check_pages(command: list[str]) -> None:
    line = [*command, "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(
                found[0] for said in server.stdout for found in [re.search(r"http://[\d.:]+", said)] if found
            )
            browser = build_opener(ProxyHandler({}))
            page = browser.open(address, timeout=30).read().decode()
            assert "quince harvest" in page
            stylesheet = re.search(r'href="([^"]+\.css[^"]*)"', page)[1]
            assert browser.open(address + stylesheet, timeout=30).read()
            assert browser.open(f"{address}/healthz", timeout=30).status == 200
        finally:
            server.terminate()
    assert server.returncode == 0


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_inputs(folder)
        site = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=scratch))
        threading.Thread(target=site.serve_forever, daemon=True).start()
        command = [sys.argv[1], "--config", str(folder / "config.toml")]
        check_commands(command, f"http://127.0.0.1:{site.server_port}", folder)
        check_pages(command)


if __name__ == "__main__":
    main()
