from pigraph.tests.scenes import scene

__all__ = ["scene"]
