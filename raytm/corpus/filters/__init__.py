"""Filters: each gives every pair of a batch a score, and a pair above the threshold is rejected.

`catalogue` lists them, and `scoring` runs them. None of this needs Ray.
"""
