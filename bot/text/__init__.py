"""Text, whatever the task: an article as a page with structure, patterns over tokens, and the inference model."""
