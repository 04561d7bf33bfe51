import subprocess
import sys


def test_the_driver_and_ray_trains_controller_need_no_pytorch():
    modules = "pipeline.run", "training.process_group", "training.failures"
    imports = ", ".join(f"raytm.{name}" for name in modules)
    code = f"import sys, {imports}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
