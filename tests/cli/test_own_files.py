"""The demo, the report's folders and `export` leave the user's files alone."""

from tests.corpora import visible, write


def test_the_demo_and_the_commands_after_it(cli, tmp_path, monkeypatch):
    write(tmp_path / "taken" / "corpus" / "00.jsonl.zst", "mine")
    assert "already has corpus" in cli("demo", tmp_path / "taken", "--no-model", status=1).stderr
    cli("demo", demo := tmp_path / "demo", "--no-model")
    monkeypatch.chdir(demo)
    database = ("--db", "tagleak.duckdb")

    cli("report", *database, "--export", "paper")
    exported = visible(demo / "paper")
    write(demo / "paper" / "main.tex", "mine")
    cli("report", *database, "--export", "paper", "--dataset", "quiz")
    assert "exposed-sample.csv" in exported.keys() - visible(demo / "paper").keys()
    write(demo / "paper" / "appendix.tex", "my own words")
    before = visible(demo / "paper")
    assert "appendix.tex" in cli("report", *database, "--export", "paper", status=1).stderr
    assert visible(demo / "paper") == before and before["main.tex"] == b"mine"
    assert "is the database" in cli("export", *database, "-o", demo / "tagleak.duckdb", status=2).stderr

    report = (demo / "report.html").read_bytes()
    assert "report-2.html" in cli("demo", demo, "--no-model").stdout and (demo / "report.html").read_bytes() == report
    write(demo / "quiz" / "quiz-test.json", "my own quiz")
    assert "so it is kept" in " ".join(cli("demo", demo, "--no-model", status=1).stderr.split())
