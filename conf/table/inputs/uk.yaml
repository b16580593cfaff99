mt5_base: google/mt5-base
mt5_large: google/mt5-large
text: cc100:uk
valid: unlp:gec-fluency/valid
