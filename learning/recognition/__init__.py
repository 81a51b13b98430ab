"""Tells what unlabelled geometry is from its shape: a whole object, loose pieces, or the furniture in a scan."""
