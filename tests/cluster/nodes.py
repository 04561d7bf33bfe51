"""A Ray head with no CPU and two worker nodes, on loopback. It obeys lines on standard input."""

import json
import sys

from ray.cluster_utils import Cluster

port, agent_port = map(int, sys.argv[1:])
quick = {"health_check_initial_delay_ms": 1000, "health_check_period_ms": 1000}
head = {"num_cpus": 0, "_system_config": quick}
head["dashboard_agent_listen_port"] = agent_port
cluster = Cluster()
try:
    cluster.add_node(
        include_dashboard=True, dashboard_host="127.0.0.1", dashboard_port=port, **head
    )
    nodes = [cluster.add_node(num_cpus=1) for _ in range(2)]
    print(json.dumps(cluster.address), flush=True)
    for line in sys.stdin:
        if line == "kill\n":
            cluster.remove_node(nodes.pop(), allow_graceful=False)
        elif line == "add\n":
            nodes.append(cluster.add_node(num_cpus=1))
        print(json.dumps(len(nodes)), flush=True)
finally:
    cluster.shutdown()
