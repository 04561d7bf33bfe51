"""From raw corpora to tagged training rows, on Ray Data. `prepare` runs the stages in this order:

read, synthesize, clean, like, deduplicate, hold_out, split, sample, subwords, mine, measure, match,
select, tag, coverage. `clean` runs the `filters`.
"""
