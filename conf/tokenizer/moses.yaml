# Also normalises punctuation when a corpus is cleaned.
name: moses
