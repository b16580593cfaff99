"""Why a change is made: its cause, as fields and as a sentence."""
