import io
import signal
import socket
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import deepl
import psutil
import pytest
from ruamel.yaml import YAML

from raytm.core.errors import InputError

MANIFEST = Path(__file__).parents[2] / "cluster" / "kuberay" / "rayservice.yaml"


@pytest.mark.filterwarnings("ignore::pydantic.PydanticDeprecatedSince20")
def test_the_manifest_builds_the_application_and_needs_keys():
    from ray import serve
    from ray.serve.schema import ServeDeploySchema

    load = YAML(typ="safe").load
    config = ServeDeploySchema.model_validate(load(load(MANIFEST)["spec"]["serveConfigV2"]))
    build, arguments = resolve_name(config.applications[0].import_path), config.applications[0].args
    assert isinstance(build(arguments), serve.Application)
    with pytest.raises(InputError, match="key_file"):
        build(arguments | {"key_file": None})


@pytest.mark.slow
@pytest.mark.skipif((psutil.cpu_count() or 1) < 2, reason="two replicas need two CPUs")
def test_replicas_share_their_state_and_outlast_the_loss_of_one(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "keys").write_text("sesame\n")
    words = [sys.executable, "-m", "raytm", "serve", "copy", "--from", "en", "--to", "fr"]
    words += ["--replicas", "2", "--port", str(port), "--key-file", "keys"]
    # Ray takes some seconds to notice the loss.
    monkeypatch.setattr("deepl.http_client.max_network_retries", 10)
    with psutil.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout.readline() == f"Serving at http://127.0.0.1:{port}/\n"
            client = deepl.DeepLClient("sesame", server_url=f"http://127.0.0.1:{port}")
            glossary = client.create_glossary("ours", "en", "fr", {"fever": "fever"})
            started = server.children(recursive=True)
            replicas = [each for each in started if "ServeReplica" in " ".join(each.cmdline())]
            assert len(replicas) == 2
            for number in range(20):
                if number == 10:
                    replicas[0].kill()
                text = f"fever {number}"
                assert client.translate_text_with_glossary(text, glossary).text == text
            saved = io.BytesIO()
            client.translate_document(b"A fever.", saved, target_lang="FR", filename="a.txt")
            assert saved.getvalue() == b"A fever."
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 128 + signal.SIGTERM
    assert psutil.wait_procs(started, timeout=30)[1] == []
