"""The facts of a language, from its YAML file, and its morphology."""
