"""Into and out of snapshots: sitting down, lying down, getting up, and waiting."""
