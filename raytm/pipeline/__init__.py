"""The recipe, the plan that follows from it, and running and retraining it."""
