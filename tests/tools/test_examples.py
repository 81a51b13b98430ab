from pigraph.benchmarks.example_runs import FOLDER, RUNS


def test_every_script_is_run_against_the_zip():
    assert {path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.py")} == set(RUNS)


def test_every_example_is_listed():
    listed = (FOLDER / "README.md").read_text()
    files = [path.name for path in FOLDER.glob("[!._]*") if path.name != "README.md"]
    assert [name for name in files if f"]({name})" not in listed] == []
