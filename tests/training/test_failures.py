import errno

import pytest
import torch

from raytm.core.errors import InputError
from raytm.training.failures import Crash, marking_final_errors

PEER_LOST = "[/pytorch/third_party/gloo/gloo/transport/tcp/pair.cc:547] Connection closed by peer"


@pytest.mark.parametrize(
    ("error", "in_bucket", "kind", "words"),
    [
        (RuntimeError(PEER_LOST), False, RuntimeError, "closed by peer"),
        (torch.distributed.DistBackendError("NCCL error"), False, RuntimeError, "NCCL"),
        (ConnectionResetError("reset"), True, ConnectionResetError, "reset"),
        (OSError(errno.ENOSPC, "No space left"), False, InputError, "free space"),
        (PermissionError("Access Denied"), True, InputError, "permissions"),
        (torch.OutOfMemoryError("CUDA out of memory"), False, InputError, "micro_batch_tokens"),
        (RuntimeError("shapes differ"), False, Crash, "RuntimeError: shapes differ"),
    ],
)
def test_only_a_lost_process_device_or_link_is_left_for_ray_to_retry(error, in_bucket, kind, words):
    with pytest.raises(kind, match=words), marking_final_errors(in_bucket):
        raise error
