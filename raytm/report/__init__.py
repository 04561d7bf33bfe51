"""What people read: a run's report, and the comparison of several runs."""
