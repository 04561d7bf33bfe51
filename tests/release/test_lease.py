import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from raytm.core.errors import Busy
from raytm.release.lease import Lease


def test_one_of_many_gets_the_lease_and_keeps_it_past_its_minutes(tmp_path):
    def work(_):
        try:
            with Lease(tmp_path, 1 / 60).held():
                time.sleep(1.5)
                with pytest.raises(Busy), Lease(tmp_path, 1).held():
                    pass
            return True
        except Busy:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(work, range(8))) == 1
    with Lease(tmp_path, 1).held():
        assert len(list((tmp_path / "leases").iterdir())) == 1


def test_a_silent_holders_lease_expires_and_it_may_not_go_on(tmp_path):
    sleeper = Lease(tmp_path, 60)
    with sleeper.held():
        (path,) = (tmp_path / "leases").iterdir()
        path.write_text(json.dumps({"host": "elsewhere", "pid": 1, "expires": time.time() + 1}))
        with pytest.raises(Busy, match="process 1 on elsewhere"), Lease(tmp_path, 1).held():
            pass
        time.sleep(1)
        with Lease(tmp_path, 1).held(), pytest.raises(Busy, match="has taken over"):
            sleeper.check()
