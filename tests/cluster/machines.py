"""Machines made of Linux namespaces, on one bridge that leads nowhere else."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from servers import running

ADDRESSES = {
    "head": "10.0.0.10",
    "worker1": "10.0.0.11",
    "worker2": "10.0.0.12",
    "spare1": "10.0.0.13",
    "spare2": "10.0.0.14",
}
_BOOT = """
mount -t tmpfs disk "$1" && mount --bind "$2" /etc/hosts && hostname "$3" && echo {} > "$1/$4"
echo up && exec sleep infinity
"""


def ip(line, prefix=()):
    subprocess.run([*prefix, "ip", *line.split()], check=True)


def make_bridge():
    """The test's own process is the user's machine, at the bridge's address."""
    for line in (
        "link set lo up",
        "link add bridge type bridge",
        "address add 10.0.0.1/24 dev bridge",
        "link set dev bridge up",
    ):
        ip(line)


class Machine:
    """It has its own network, host name and processes, and its own disk at the path `disk`."""

    def __init__(self, name, disk, logs):
        self.name, self.address, self._disk, self._logs = name, ADDRESSES[name], disk, logs
        self._exits = ExitStack()
        hosts = logs / "hosts"
        names = ADDRESSES | {"localhost": "127.0.0.1"}
        hosts.write_text("".join(f"{address} {name}\n" for name, address in names.items()))
        spaces = ["--net", "--uts", "--mount", "--pid"]
        # Without this file in HOME, a head asks cloud metadata addresses where it runs.
        boot = ["sh", "-ec", _BOOT, "boot", disk, hosts, name, "ray_bootstrap_config.yaml"]
        holder = self._exits.enter_context(
            running(
                ["unshare", *spaces, "--kill-child", "--mount-proc", *boot], stdout=subprocess.PIPE
            )
        )
        assert holder.stdout.readline() == b"up\n"
        (self._init,) = holder.children()
        self.prefix = ["nsenter", f"--target={self._init.pid}", *spaces]
        ip(f"link add {name} type veth peer name eth0 netns {self._init.pid}")
        ip(f"link set {name} master bridge up")
        for line in "link set lo up", f"address add {self.address}/24 dev eth0", "link set eth0 up":
            ip(line, self.prefix)

    def start_ray(self, *options):
        """Call this under `private_settings`."""
        environment = os.environ | dict.fromkeys(("HOME", "TMPDIR", "RAY_TMPDIR"), str(self._disk))
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "1", "PYTHONUNBUFFERED": "1"}
        environment.pop("PYTHONPATH", None)
        words = ["ray", "start", "--block", f"--node-ip-address={self.address}", *options]
        words.append("--object-store-memory=500000000")
        path = self._logs / f"{self.name}.log"
        log = self._exits.enter_context(path.open("w"))
        self.ray = self._exits.enter_context(
            running([*self.prefix, *words], env=environment, stdout=log, stderr=log)
        )
        while "Ray runtime started" not in path.read_text():
            assert self.ray.poll() is None, path.read_text()
            time.sleep(0.2)

    def cut_link(self, seconds):
        ip(f"link set {self.name} nomaster")
        time.sleep(seconds)
        ip(f"link set {self.name} master bridge")

    def power_off(self):
        self._exits.close()
