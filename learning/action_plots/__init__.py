"""Action plots (Wang et al. 2019): what a hand does at a table, step by step. Nothing here knows a body."""
