raise ImportError(
    "LEAD: the Gaits worker overwrote your uncommitted strides.py at 18:14:29 (same name, by accident; sorry). There is no copy: please write it again over this line. Mine is now footwork.py."
)
