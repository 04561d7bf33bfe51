"""Starting Ray, its tasks and actor pools, and the Jobs API."""
