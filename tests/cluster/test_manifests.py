import gzip
import json
import re
import shlex
import subprocess
from importlib.metadata import version
from pathlib import Path

import jsonschema
import pytest
import ray
import yaml
from ruamel.yaml import YAML

import raytm

FOLDER = Path(__file__).parents[2] / "cluster"
load = YAML(typ="safe").load


def strict(schema):
    """Kubernetes drops a misspelt key in silence, which here must be an error."""
    if not isinstance(schema, dict):
        return schema
    closed = {key: strict(value) for key, value in schema.items()}
    return (
        closed | {"additionalProperties": False}
        if "properties" in schema and "type" in schema
        else closed
    )


@pytest.mark.parametrize("name", ["raycluster", "rayjob", "schedule"])
def test_a_kuberay_manifest_follows_its_schema(shared_data, name):
    manifest = load(FOLDER / "kuberay" / f"{name}.yaml")
    (path,) = (shared_data / "kuberay").glob(f"*_{manifest['kind'].lower()}s.yaml.gz")
    versions = yaml.load(gzip.decompress(path.read_bytes()), yaml.CSafeLoader)["spec"]["versions"]
    (served,) = (each for each in versions if manifest["apiVersion"] == f"ray.io/{each['name']}")
    validator = jsonschema.Draft4Validator(strict(served["schema"]["openAPIV3Schema"]))
    validator.validate(manifest)
    manifest["spec"]["misspelt"] = 1
    assert not validator.is_valid(manifest)


def test_the_cluster_has_a_token_and_these_versions():
    text = (FOLDER / "kuberay" / "raycluster.yaml").read_text()
    spec = load(text)["spec"]
    assert (spec["authOptions"], spec["rayVersion"]) == ({"mode": "token"}, version("ray"))
    assert set(re.findall(r"image: (\S+)", text)) == {f"raytm:{raytm.__version__}"}


def test_the_launcher_file_follows_rays_schema():
    schema = json.loads((Path(ray.__file__).parent / "autoscaler" / "ray-schema.json").read_text())
    config = load(FOLDER / "vms.yaml")
    jsonschema.validate(config, schema)
    assert config["head_node_type"] in config["available_node_types"]


def test_the_image_and_the_machines_have_what_the_launcher_and_a_gpu_need():
    config, image = load(FOLDER / "vms.yaml"), (FOLDER / "Dockerfile").read_text()
    assert all(kind["node_config"]["ImageId"] for kind in config["available_node_types"].values())
    assert "--env=NVIDIA_VISIBLE_DEVICES=all" in config["docker"]["run_options"]
    installed = " ".join(line for line in image.splitlines() if " install " in line)
    assert {"rsync", "openssh-client", "g++", "boto3", "cuda"} <= set(re.split("[ ,[]", installed))


def test_the_slurm_script_parses():
    assert subprocess.run(["bash", "-n", FOLDER / "slurm.sh"]).returncode == 0


def test_the_cron_line_speaks_only_when_something_is_wrong(tmp_path):
    line = (FOLDER / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
    line = line.replace("/srv/mt", shlex.quote(str(tmp_path)))
    (tmp_path / ".venv").symlink_to(Path(ray.__file__).parents[4])
    printed = subprocess.run(["sh", "-c", line], capture_output=True, text=True).stdout
    assert "exited with 2" in printed
    assert "recipe.yaml: no such file" in printed


def test_no_file_holds_a_secret():
    assigned = re.compile(r"(TOKEN|SECRET|PASSWORD|KEY)\w*\s*[=:]\s*[\"']?\w|stringData")
    files = [path for path in FOLDER.rglob("*") if path.is_file()]
    assert len(files) == 8
    assert not [path.name for path in files if assigned.search(path.read_text())]


@pytest.mark.slow
def test_the_service_holds_a_valid_cluster(shared_data):
    text = (FOLDER / "kuberay" / "rayservice.yaml").read_text()
    spec = load(text)["spec"]["rayClusterConfig"]
    packed = (shared_data / "kuberay" / "ray.io_rayclusters.yaml.gz").read_bytes()
    versions = yaml.load(gzip.decompress(packed), yaml.CSafeLoader)["spec"]["versions"]
    (served,) = (each for each in versions if each["name"] == "v1")
    schema = strict(served["schema"]["openAPIV3Schema"]["properties"]["spec"])
    jsonschema.Draft4Validator(schema).validate(spec)
    assert (spec["authOptions"], spec["rayVersion"]) == ({"mode": "token"}, version("ray"))
    assert set(re.findall(r"image: (\S+)", text)) == {f"raytm:{raytm.__version__}"}
