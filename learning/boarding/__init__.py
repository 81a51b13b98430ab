"""A scene of a screenplay as one continuous Take."""
