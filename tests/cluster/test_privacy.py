"""These fail when Ray changes the internals on which a private Ray depends."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import raytm

# Nothing is sent: the audit hook stops a socket before it connects.
ASK_RAY = """
import json, os, sys
import ray
from ray._common.usage import usage_lib
from raytm.cluster.privacy import private_settings

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("tried", arguments, flush=True)
        os._exit(1)

sys.addaudithook(refuse)
with private_settings() as starting, starting:
    usage_lib.get_cluster_config_to_report(os.path.expanduser("~/ray_bootstrap_config.yaml"))
    print(json.dumps([ray.util.get_node_ip_address(), usage_lib.usage_stats_enabled()]))
"""


def test_ray_takes_loopback_and_asks_no_cloud_where_it_runs():
    done = subprocess.run([sys.executable, "-c", ASK_RAY], capture_output=True, text=True)
    assert done.returncode == 0, done
    assert json.loads(done.stdout) == ["127.0.0.1", False]


def test_the_head_reads_its_configuration_from_home():
    import ray

    head = Path(ray.__file__).parent / "dashboard/modules/usage_stats/usage_stats_head.py"
    assert 'os.path.expanduser("~/ray_bootstrap_config.yaml")' in head.read_text()


def test_the_settings_are_undone(monkeypatch):
    from raytm.cluster.privacy import private_settings

    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    before = dict(os.environ)
    with private_settings() as starting, starting:
        assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
    assert os.environ == before


def test_no_other_module_patches_or_reaches_into_ray():
    # Of `ray.train.v2`, Ray documents `api` alone.
    hidden = re.compile(r"unittest|\bray(\.\w+)*\._[a-z]|ray\.train\.v2(?!\.api\.)")
    files = Path(raytm.__file__).parent.rglob("*.py")
    assert [path.name for path in files if hidden.search(path.read_text())] == ["privacy.py"]
