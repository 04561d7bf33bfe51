import socket

import ray


def test_an_address_where_no_ray_listens_is_refused_at_once(command, write_recipe, tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        done = command(
            "run", write_recipe(tmp_path), "--address", "{}:{}".format(*ours.getsockname())
        )
    assert done.returncode == 2
    assert "cannot join Ray" in done.stderr


def test_a_run_joins_a_running_cluster_and_leaves_it_running(
    cluster, command, write_recipe, tmp_path
):
    address = ray.get_runtime_context().gcs_address
    done = command("run", write_recipe(tmp_path, pairs=50), "--until", "data", "--address", address)
    assert done.returncode == 0, done.stderr
    assert len(ray._private.state.jobs()) > 1
    assert sum(cluster.resources().node_cpus) > 0
