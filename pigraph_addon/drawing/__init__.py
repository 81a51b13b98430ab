"""A camera's view in lines and flat tones, by casting rays on the CPU. Batches use its rays for their labels."""
