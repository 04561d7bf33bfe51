"""What every stage stands on: Ray, stored stages, settings and errors."""
