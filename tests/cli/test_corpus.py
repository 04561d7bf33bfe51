from raytm.pipeline.demo.corpus import write_demo_data


def test_it_counts_the_reasons_and_shows_examples(command_in_process, tmp_path):
    write_demo_data(tmp_path, 200)
    with (corpus := tmp_path / "corpus.tsv").open("a", encoding="utf-8") as file:
        file.write("Take 25 mg a day.\tPrenez 26 mg par jour.\n")
    done = command_in_process("corpus", "check", corpus, "--from", "en", "--to", "fr")
    assert done.returncode == 0
    assert "of 201 sampled pairs" in done.stdout
    assert "numbers, line 201\n  Take 25 mg a day.\n  Prenez 26 mg par jour.\n" in done.stdout

    done = command_in_process("corpus", "check", corpus, "--from", "fr", "--to", "en")
    assert done.returncode == 2
    assert "The columns are reversed" in done.stderr


def test_an_empty_file_is_named(command_in_process, tmp_path):
    (one := tmp_path / "a.en").touch(), (other := tmp_path / "a.fr").touch()
    done = command_in_process("corpus", "check", one, other, "--from", "en", "--to", "fr")
    assert (done.returncode, "a.en has no pair" in done.stderr) == (2, True)
