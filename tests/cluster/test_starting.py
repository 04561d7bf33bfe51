import os


def test_a_start_that_times_out_gives_a_message(command, write_recipe, tmp_path):
    impatient = os.environ | {"RAY_gcs_server_port_wait_time_s": "0"}
    done = command("run", write_recipe(tmp_path, pairs=50), env=impatient)
    assert done.returncode == 2
    assert "error: Ray did not start: Timed out" in done.stderr
    assert "Traceback" in (tmp_path / "run" / "ray.log").read_text()
