"""`python -m pigraph`."""

from .pigraph_addon.cli import main

raise SystemExit(main())
