from tests.support.http import Server, rss


def test_import_edit_export_remove(cli, tmp_path):
    file = tmp_path / "feeds.txt"
    file.write_text("https://example.org/a\nnot an address\nhttps://example.org/b\n", "utf-16")

    done = cli("feeds", "import", file)
    cli("feeds", "edit", "example.org/a", "--title", "Café", "--folder", "Food & Drink")
    cli("feeds", "remove", "https://example.org/b")

    assert done.stdout == "Added 2 feeds.\n"
    assert "Skipped “not an address”" in done.stderr
    (feed,) = cli.rows("feeds", "list")
    assert (feed["title"], feed["folder"], feed["error"]) == ("Café", "Food & Drink", None)
    assert 'text="Food &amp; Drink"' in cli("feeds", "export").stdout


def test_add_offers_a_choice_and_access_changes_what_is_sent(cli):
    with Server() as server:
        links = [server.add(path, rss("One")) for path in ("/a", "/b")]
        site = server.add("/", "".join(f'<link rel="feed" href="{url}">' for url in links))

        assert f"2. {links[1]}" in cli("feeds", "add", site, status=1, input="").stderr
        cli("feeds", "add", site, "--pick", 2, "--header", "X-Key: first")
        cli("feeds", "access", links[1], "--header", "X-Key: second")
        cli("poll", "--all", "--no-group")

        assert [seen.headers["x-key"] for seen in server.seen("/b")] == ["first", "second"]
