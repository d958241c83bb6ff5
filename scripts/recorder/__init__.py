"""The parts of scripts/record-scenarios."""
