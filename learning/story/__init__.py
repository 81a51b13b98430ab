"""What people do in turn, as one continuous Take."""
