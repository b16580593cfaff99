# The Ukrainian paper's submitted system: round-trip errors on top of spell noise.
defaults:
  - spell
  - round_trip
