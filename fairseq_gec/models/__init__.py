"""The one owner of a model folder's files, versions and settings. Nothing here imports torch."""
